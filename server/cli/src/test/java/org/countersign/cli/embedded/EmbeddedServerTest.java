package org.countersign.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Home;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs no built server. The acceptance tests start the real one. */
class EmbeddedServerTest {
  @TempDir Path folder;

  @Test
  void namesABusyPortBeforeAnythingStarts() throws IOException {
    Home home = new Home(folder);
    Build unused = new Build(folder, folder);
    try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      int port = busy.getLocalPort();

      assertThatThrownBy(() -> EmbeddedServer.start(home, port, line -> {}, unused))
          .hasMessageContainingAll("Port " + port, "--port 0");
      assertThat(Ports.isHeldBy(ProcessHandle.current(), port)).isTrue();
      assertThat(Ports.isHeldBy(ProcessHandle.current().parent().orElseThrow(), port)).isFalse();
    }
    assertThat(folder.resolve("postgres")).doesNotExist();
  }

  @Test
  void aReusedProcessIdIsNotTheServer() throws IOException {
    Home home = new Home(folder);
    Process bystander = new ProcessBuilder("sleep", "600").start();
    try {
      ProcessIdentity real = ProcessIdentity.of(bystander.toHandle());
      ServerState stale = new ServerState("http://127.0.0.1:1", real.pid(), "another/1", null);
      stale.write(home);

      assertThat(real.find()).isPresent();
      assertThat(stale.server().find()).isEmpty();
      assertThat(EmbeddedServer.stop(home, line -> {})).isFalse();
      assertThat(bystander.isAlive()).isTrue();
      assertThat(ServerState.read(home)).isEmpty();
    } finally {
      bystander.destroyForcibly();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{}", "[]", "{\"url\":", "{\"pid\": \"x\"}", "{\"pid\": -1}"})
  void aDamagedStateMeansStopped(String text) throws IOException {
    Home home = new Home(folder);
    Files.writeString(folder.resolve("server.json"), text);

    assertThat(ServerStatus.of(home).state()).isEqualTo(ServerStatus.State.STOPPED);
    assertThat(EmbeddedServer.stop(home, line -> {})).isFalse();
  }

  @Test
  void stoppingMakesNoHome() {
    Home home = new Home(folder.resolve("never started"));

    assertThat(EmbeddedServer.stop(home, line -> {})).isFalse();
    assertThat(home.root()).doesNotExist();
  }
}
