package org.countersign.app.forge;

import java.io.IOException;
import java.nio.file.Path;
import org.countersign.app.task.ForgeContract;
import org.countersign.app.task.TestForge;
import org.countersign.core.team.ForgeSpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "It is slow. Use --all.")
class GiteaTest extends ForgeContract {
  private static GiteaServer gitea;

  @BeforeAll
  static void startGitea(@TempDir Path home) throws IOException {
    gitea = new GiteaServer(home);
  }

  @AfterAll
  static void stopGitea() {
    if (gitea != null) {
      gitea.close();
    }
  }

  @Override
  protected TestForge host(Path bare, ForgeSpec.MergeMethod method) {
    return gitea.new Project(bare);
  }
}
