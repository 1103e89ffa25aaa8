package org.countersign.app.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Home;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeptInHomeTest extends KeptFoldersTest {
  private KeptFolders kept;

  @BeforeEach
  void makeHome() {
    kept = new KeptFolders(new KeptInHome(new Home(folder)), Clock.systemUTC());
  }

  @Override
  KeptFolders server() {
    return kept;
  }

  @Test
  void aCrashBetweenTheTwoMovesLeavesTheEarlierFiles() throws IOException {
    Run run = start();
    Files.writeString(run.files().resolve("a"), "earlier");
    assertThat(run.end()).isEmpty();
    TestTeam.run(
        folder,
        "sh",
        "-ec",
        "cd storage/*/*; cp -r current next; echo later > next/files/a; mv current previous");

    Run after = start();

    assertThat(after.files().resolve("a")).hasContent("earlier");
    assertThat(after.end()).isEmpty();
  }
}
