package org.countersign.app.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Home;
import org.countersign.core.sandbox.PathView;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeptFoldersTest {
  private static final UUID TEAM = UUID.randomUUID();
  private static final KeptFolders.Key KEY = KeptFolders.Key.own("coder", "app");

  @TempDir Path folder;
  private KeptFolders kept;

  private record Run(Path files, KeptFolders.Copy copy) {
    Optional<String> end() {
      try (copy) {
        return copy.keep(1 << 20, PathView.WHOLE, DataClass.INTERNAL);
      }
    }
  }

  @BeforeEach
  void makeHome() {
    kept = new KeptFolders(new Home(folder), Clock.systemUTC());
  }

  private Run start() throws IOException {
    Path files = Files.createTempDirectory(folder, "run");
    return new Run(files, kept.copy(TEAM, KEY, files, _ -> true).orElseThrow());
  }

  @Test
  void noLinkIsFollowedInKeepingCopyingOrClearing() throws IOException {
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Path large = Files.write(outside.resolve("large"), new byte[2 << 20]);
    Run run = start();
    Files.createSymbolicLink(run.files.resolve("folder"), outside);
    Files.createSymbolicLink(run.files.resolve("file"), large);
    TestTeam.run(run.files, "mkfifo", "pipe");

    assertThat(run.end()).isEmpty();
    Path next = start().files;
    kept.clear(TEAM, _ -> true);

    assertThat(next.resolve("folder")).isSymbolicLink();
    assertThat(next.resolve("file")).isSymbolicLink();
    assertThat(next.resolve("pipe")).doesNotExist();
    assertThat(large).exists();
  }

  @Test
  void runsAtOnceEachSeeTheFilesOfOneRun() {
    IntStream.range(0, 4)
        .mapToObj(worker ->
            CompletableFuture.runAsync(
                () -> assertThatCode(() -> takeTurns(worker)).doesNotThrowAnyException(),
                Thread::startVirtualThread))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private void takeTurns(int worker) throws IOException {
    for (int round = 0; round < 3; round++) {
      Run run = start();
      Set<String> found = new HashSet<>();
      for (int name = 0; name < 20; name++) {
        Path file = run.files.resolve("f" + name);
        found.add(Files.exists(file) ? Files.readString(file) : "none");
        Files.writeString(file, worker + "/" + round);
      }
      assertThat(found).hasSize(1);
      assertThat(run.end()).isEmpty();
    }
  }

  @Test
  void aRunDoesNotBringBackWhatWasClearedUnderIt() throws IOException {
    Run run = start();
    kept.clear(TEAM, KEY::equals);

    assertThat(run.end()).contains("it was cleared during the run");
    assertThat(kept.list(TEAM)).isEmpty();
  }

  @Test
  void aCrashBetweenTheTwoMovesLeavesTheEarlierFiles() throws IOException {
    Run run = start();
    Files.writeString(run.files.resolve("a"), "earlier");
    assertThat(run.end()).isEmpty();
    TestTeam.run(
        folder,
        "sh",
        "-ec",
        "cd storage/*/*; cp -r current next; echo later > next/files/a; mv current previous");

    Run after = start();

    assertThat(after.files.resolve("a")).hasContent("earlier");
    assertThat(after.end()).isEmpty();
  }

  @Test
  void tooManyLevelsAreNotKept() throws IOException {
    Run run = start();
    Files.createDirectories(run.files.resolve("a/".repeat(101)));

    assertThat(run.end().orElseThrow()).contains("100 levels");
  }
}
