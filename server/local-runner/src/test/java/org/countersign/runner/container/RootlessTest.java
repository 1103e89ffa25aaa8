package org.countersign.runner.container;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.countersign.core.sandbox.Ending.Kind;
import org.countersign.core.sandbox.Limit;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Placement;
import org.countersign.runner.BotUser;
import org.countersign.runner.Folders;
import org.countersign.runner.OtherUser;
import org.countersign.runner.contract.Needs;
import org.countersign.runner.contract.Podman;
import org.countersign.runner.contract.Trial;
import org.countersign.runner.contract.Trial.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Rootless Podman, under an account that exists only in a mount namespace of the test's own. */
class RootlessTest {
  private static final long USER = 0x7100_0000L;

  @Test
  @Timeout(180)
  void anOrdinaryUserRunsBotsAndOwnsWhatTheyWrite() throws Exception {
    Needs.everyTest();
    Needs.program("newuidmap");
    Needs.that(BotUser.ofServer() == 0, "the test is not run as root");
    Path folder = Files.createTempDirectory(Path.of("/tmp"), "user");
    try {
      SmallImage.pack(folder);
      List<String> java = OtherUser.java(USER, folder, RootlessTest.class);
      String account =
          """
          echo "server:x:%1$s:%1$s::$PWD:/bin/sh" | cat /etc/passwd - >passwd
          echo server:%2$s:65536 >ids
          chmod a+r passwd ids
          mount --bind passwd /etc/passwd; mount --bind ids /etc/subuid; mount --bind ids /etc/subgid
          exec "$@"
          """
              .formatted(USER, USER + 1);
      List<String> command =
          new ArrayList<>(List.of("unshare", "--mount", "sh", "-ec", account, "-"));
      command.addAll(java);
      Process server =
          new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
      String report = new String(server.getInputStream().readAllBytes(), UTF_8);

      assertThat(server.waitFor()).as(report).isZero();
    } finally {
      Folders.delete(folder);
    }
  }

  public static void main(String[] arguments) throws Exception {
    try (Podman podman = Podman.start();
        Trial trial = new Trial()) {
      SmallImage.load(Path.of("").toAbsolutePath(), podman);
      ContainerRunner runner =
          new ContainerRunner(
              trial.home, SmallImage.settings("podman", SmallImage.BOT), podman.environment());
      assertThat(runner.facts().rootless()).isTrue();
      trial.placement = new Placement(UUID.randomUUID(), UUID.randomUUID(), SmallImage.TEAMS);

      Outcome outcome = trial.run(runner, "sh", "-c", "id -un; touch made; cat /proc/1/status");

      assertThat(outcome.out())
          .as("%s", outcome)
          .startsWith("bot\n")
          .contains("CapBnd:\t0000000000000000");
      assertThat(Files.getAttribute(trial.workspace.resolve("made"), "unix:uid"))
          .isEqualTo((int) USER);

      // This account was given no cgroup.
      assertThat(runner.unheldLimits(trial.limits))
          .map(sentence -> sentence.substring(0, sentence.indexOf(':')))
          .containsExactly("memory", "processes", "cpus");
      String swarm = "i=0; while [ $((i += 1)) -lt 30 ]; do sleep 600 & done; wait";
      trial.limits =
          new Limits(
              trial.limits.timeLimit(),
              trial.limits.memory(),
              new Limit<>(10, false),
              trial.limits.result(),
              1000,
              1 << 20);
      assertThat(trial.run(runner, "sh", "-c", swarm).ending().kind())
          .isEqualTo(Kind.PROCESS_LIMIT);
      trial.limits = Limits.of(null, 256L << 20, null, null);
      assertThatThrownBy(() -> trial.run(runner, "env"))
          .hasMessageContaining("cannot hold the limit that was set on memory");
    }
  }
}
