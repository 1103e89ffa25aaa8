package org.countersign.acceptance.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.SampleTeam;
import org.countersign.core.Home;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.runner.container.ContainerRunner;
import org.countersign.runner.contract.Podman;
import org.countersign.runner.contract.RunnerContract;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The contract, on Podman and the real bot image. */
class ContainerRunnerIT extends RunnerContract {
  private static Podman podman;
  private static Runner shared;

  @BeforeAll
  static void loadTheBotImage() throws Exception {
    podman = Podman.start();
    podman.load(BotImage.archive());
    shared =
        new ContainerRunner(
            new Home(podman.folder.resolve("home")),
            RunnerSettings.parse("runner = container\nimage = " + BotImage.NAME, "runner.conf"),
            podman.environment());
  }

  @AfterAll
  static void leavesNoContainer() throws IOException {
    if (podman != null) {
      try (Podman ending = podman) {
        assertThat(ending.run("ps", "--all", "--quiet")).isEmpty();
      }
    }
  }

  /** One for all tests, so that init is copied out of the image once. */
  @Override
  protected Runner newRunner(Home home) {
    return shared;
  }

  @Test
  void theTimeLimitCanBePutOff() {
    requireThatTheTimeLimitCanBePutOff();
  }

  @Test
  void aServerInAHomeWithALongPathTakesATaskToEvidenceThatNamesTheImage() {
    try (Installation installation = new Installation()) {
      SampleTeam.write(
          installation.home().runnerSettings(), "runner = container\nimage = " + BotImage.NAME);

      JsonNode demo =
          installation
              .launcherWith(podman.environment(), "demo", "--exit", "--json")
              .exits(0)
              .json();

      assertThat(
              installation
                  .cli(
                      "verify",
                      demo.path("evidence").asString(),
                      "--key",
                      demo.path("key").asString())
                  .exits(0)
                  .out())
          .contains("container " + BotImage.NAME)
          .containsPattern("Image digest\\W+sha256:[0-9a-f]{64}");
    }
  }

  @Test
  void aUserThatTheImageDoesNotKnowCommitsAndSigns() {
    assertThat(
            printed(
                """
                set -e
                [ "$(id -u)" != 65532 ]
                ssh-keygen -q -t ed25519 -N '' -f ~/key
                echo "bot@example.org $(cat ~/key.pub)" >~/signers
                git config --global user.email bot@example.org
                git config --global gpg.format ssh
                git config --global gpg.ssh.allowedSignersFile ~/signers
                git init -q; git commit -q --allow-empty -m first -S$HOME/key
                git log --format='%an %G?'
                """))
        .isEqualTo("bot G\n");
  }
}
