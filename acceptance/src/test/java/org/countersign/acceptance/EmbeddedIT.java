package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.SampleTeam.BRIEF;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The embedded default's life: demo, up, down, and being killed. */
@Slow
class EmbeddedIT {
  /** The server, the database, and all that they have started. */
  private static List<ProcessHandle> processesOf(Installation installation) throws IOException {
    Path pidFile;
    try (Stream<Path> found =
        Files.find(installation.home().root(), 3, (path, _) -> path.endsWith("postmaster.pid"))) {
      pidFile = found.findFirst().orElseThrow();
    }
    return Stream.of(installation.pid(), Long.parseLong(Files.readAllLines(pidFile).getFirst()))
        .map(pid -> ProcessHandle.of(pid).orElseThrow())
        .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
        .toList();
  }

  private static void kill(Installation installation) {
    ProcessHandle server = ProcessHandle.of(installation.pid()).orElseThrow();
    List<ProcessHandle> sandboxes = server.descendants().toList();
    assertThat(sandboxes).isNotEmpty();
    server.destroyForcibly();
    Installation.await(
        "the sandboxes to die with the server",
        () ->
            !ProcessIdentity.isRunning(server)
                && sandboxes.stream().noneMatch(ProcessIdentity::isRunning));
  }

  @Test
  void aTaskOutlivesKillsAndADownAndIsMergedOnce() throws IOException {
    try (Installation installation = new Installation()) {
      installation.up();
      SampleTeam team = new SampleTeam(installation);
      team.worker("echo working; sleep 3; echo more >> docs/note.md");
      team.gate("if test -f other.txt; then echo merging; sleep 3; fi");
      String id = team.apply().submit(BRIEF);
      Installation.await("the worker", () -> team.logs(id).contains("working"));
      kill(installation);

      installation.up();
      TaskView ready = team.settled(id);
      assertThat(ready.state()).as(ready.reason()).isEqualTo(TaskState.READY);
      assertThat(ready.runs().getFirst().status()).isEqualTo(RunView.Status.LOST);
      team.push("other.txt", "x\n")
          .cli("task", "approve", id, "--commit", ready.head().hex())
          .exits(0);
      Installation.await("the gate on the merge", () -> team.logs(id).contains("merging"));
      kill(installation);

      installation.up();
      assertThat(team.settled(id).state()).isEqualTo(TaskState.MERGED);
      assertThat(team.remoteGit("rev-list", "--merges", "--count", "main")).isEqualTo("1");
      assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo("more");
      team.verify(team.evidence(id)).exits(0);

      String second = team.submit(BRIEF);
      Installation.await("the worker", () -> team.logs(second).contains("working"));
      List<ProcessHandle> all = processesOf(installation);
      installation.launcher("down").exits(0);
      assertThat(all).noneMatch(ProcessIdentity::isRunning);
      team.cli("task", "list").exits(3);

      installation.up();
      assertThat(team.settled(second).state()).isEqualTo(TaskState.READY);
    }
  }

  @Test
  void aSecondUpOnOneHomeNamesTheFirst() {
    Installation installation = Installation.shared();
    Ran second = installation.launcher("up", "--port", "0", "--detach");
    assertThat(second.exit()).isNotZero();
    assertThat(second.err()).contains(installation.url());
    assertThat(installation.http("GET", "/healthz", "", "").statusCode()).isEqualTo(200);
  }

  @Test
  void aBusyPortIsNamed() throws IOException {
    try (Installation installation = new Installation();
        ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = Integer.toString(busy.getLocalPort());
      Ran refused = installation.launcher("up", "--port", port, "--detach");
      assertThat(refused.exit()).isNotZero();
      assertThat(refused.err()).contains(port, "--port");
    }
  }

  @Test
  void onlyTheServerAndTheDatabaseListenAndOnlyOnLoopback() throws IOException {
    Set<String> sockets = new HashSet<>();
    for (ProcessHandle process : processesOf(Installation.shared())) {
      sockets.addAll(socketsOf(process));
    }
    List<String> listening = new ArrayList<>();
    for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
      Path file = Path.of("/proc/net", table);
      for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
        String[] field = line.strip().split("\\s+", -1);
        if (Set.of("0A", "07").contains(field[3])
            && sockets.contains("socket:[" + field[9] + "]")) {
          listening.add(field[1]);
        }
      }
    }
    assertThat(listening).hasSize(2).allMatch(address -> address.contains("0100007F:"));
  }

  private static List<String> socketsOf(ProcessHandle process) {
    Ran links =
        Ran.program(
            Path.of("/"),
            Map.of(),
            List.of("find", "/proc/" + process.pid() + "/fd", "-type", "l", "-printf", "%l\\n"));
    return links.out().lines().toList();
  }

  @Test
  void theDoctorFindsNothingInTheWay() {
    JsonNode checks =
        Installation.shared().launcher("doctor", "--json").exits(0).json().path("checks");
    assertThat(checks.valueStream().map(check -> check.path("outcome").asString()))
        .contains("pass")
        .doesNotContain("fail");
  }
}
