package org.countersign.app.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.task.RunView.Kind.REVIEW;
import static org.countersign.core.task.RunView.Kind.SETUP;
import static org.countersign.core.task.RunView.Kind.WORKER;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.TestTeam;
import org.countersign.core.task.RunView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServicesTest {
  @TempDir Path folder;
  private TestTeam team;

  @BeforeEach
  void makeTeam() {
    team = new TestTeam(folder);
  }

  /** Debian's /usr/bin/psql is a wrapper that needs its settings under /etc. */
  private static String psqlFolder() {
    return TestTeam.run(
        Path.of("/"),
        "sh",
        "-c",
        "for each in /usr/lib/postgresql/*/bin/psql /usr/pgsql-*/bin/psql $(command -v psql); do [ -x $each ] && exec dirname $(dirname $each); done");
  }

  @Test
  void psqlReachesTheDatabaseFromThoseWhoAreGivenIt() {
    DatabaseSettings settings = DatabaseSettings.of(TestDatabase.home());
    URI address = URI.create(settings.url().substring("jdbc:".length()));
    String psql =
        "PGPASSWORD=%s psql -At -h ${COUNTERSIGN_SERVICE_TEST_DB_HOST:-127.0.0.1} -p ${COUNTERSIGN_SERVICE_TEST_DB_PORT:-%d} -U %s -d %s -c \"select 'got ' || 6 * 7\""
            .formatted(
                settings.password(),
                address.getPort(),
                settings.user(),
                address.getPath().substring(1));
    team.teamKeys.put(
        "services",
        List.of(Map.of("name", "test-db", "host", "127.0.0.1", "port", address.getPort())));
    team.workerKeys.put("sandbox", Map.of("services", List.of("test-db")));
    team.worker = psql + " > docs/note.md";
    team.reviewer = psql + "; " + TestTeam.APPROVE;
    team.repository.putAll(
        Map.of(
            "services",
            List.of("test-db"),
            "toolchain",
            List.of(psqlFolder()),
            "setup",
            psql + "; true",
            "gate",
            psql + " | diff - docs/note.md && grep 'got 42' docs/note.md"));
    team.apply();

    String id = team.ready(TestTeam.BRIEF);

    assertThat(team.log(id, REVIEW)).contains("Connection refused");
    assertThat(team.log(id, SETUP)).contains("Connection refused");
    assertThat(team.task(id).runs())
        .filteredOn(run -> !run.hosts().isEmpty())
        .hasSize(2)
        .flatExtracting(RunView::hosts)
        .allMatch(host ->
            host.allowed()
                && host.host().equals("127.0.0.1:" + address.getPort())
                && host.bytesReceived() > 0);
  }

  @Test
  void twoServicesWithOnePortEachGetTheirOwn() throws IOException {
    try (ServerSocket first = greeter("127.0.0.1", 0);
        ServerSocket second = greeter("127.0.0.2", first.getLocalPort())) {
      team.teamKeys.put(
          "services",
          List.of(
              Map.of("name", "b", "host", "127.0.0.2", "port", second.getLocalPort()),
              Map.of("name", "a", "host", "localhost", "port", first.getLocalPort())));
      team.workerKeys.put("sandbox", Map.of("services", List.of("b", "a")));
      team.worker =
          "for port in $COUNTERSIGN_SERVICE_A_PORT $COUNTERSIGN_SERVICE_B_PORT; do echo $port $(socat -u TCP:127.0.0.1:$port -); done";
      team.apply();

      String id = team.submit(TestTeam.BRIEF);
      team.step();

      assertThat(team.log(id, WORKER))
          .contains(first.getLocalPort() + " I am 127.0.0.1\n31281 I am 127.0.0.2");
    }
  }

  /** It speaks first, as MySQL does. */
  private static ServerSocket greeter(String address, int port) throws IOException {
    ServerSocket server = new ServerSocket(port, 1, InetAddress.ofLiteral(address));
    Thread.startVirtualThread(() -> {
      try (Socket client = server.accept()) {
        client.getOutputStream().write(("I am " + address).getBytes(UTF_8));
      } catch (IOException _) {
        // The test judges by what the bot got.
      }
    });
    return server;
  }
}
