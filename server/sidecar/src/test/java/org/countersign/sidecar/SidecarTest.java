package org.countersign.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.countersign.core.sandbox.Limits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs no pod. The tests on a cluster have the rest. */
@Timeout(60)
class SidecarTest {
  @Test
  void aCanaryIsHeardWhileItListens() throws IOException {
    InetSocketAddress address;
    try (ServerSocketChannel canary = Sidecar.listen(0)) {
      address = (InetSocketAddress) canary.getLocalAddress();
      assertThat(Canary.keepsAnswering(address, Duration.ZERO, Duration.ZERO)).isTrue();
    }
    assertThat(Canary.keepsAnswering(address, Duration.ZERO, Duration.ZERO)).isFalse();
  }

  @Test
  void noCommandStartsBeforeThePolicyIsProven(@TempDir Path folder) throws Exception {
    try (ServerSocketChannel port = Sidecar.listen(0)) {
      GatewayLine gateway =
          new GatewayLine(
              (InetSocketAddress) port.getLocalAddress(), "0".repeat(Greeting.TOKEN_LENGTH));
      PodRun run =
          new PodRun(
              new PodRun.Places(folder, folder.resolve("input"), folder.resolve("output")),
              gateway,
              new CompletableFuture<>());
      try (Link sidecar = new Link(SocketChannel.open(port.getLocalAddress()));
          Link server = new Link(port.accept())) {
        server.send(Link.Word.GO, out -> Wire.write(Limits.defaults(), out));

        assertThatThrownBy(() -> run.serve(sidecar))
            .isInstanceOf(ProtocolException.class)
            .hasMessageContaining("proven policy");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "GET / HTTP/1.1\r\n\r\n",
        "countersign/1 P00",
        "countersign/1 X%064d",
        "countersign/2 P%064d"
      })
  void whatIsNoGreetingIsTurnedAway(String text) throws IOException {
    try (ServerSocketChannel port = Sidecar.listen(0);
        SocketChannel client = SocketChannel.open(port.getLocalAddress());
        SocketChannel accepted = port.accept()) {
      client.write(UTF_8.encode(text.formatted(0)));
      client.shutdownOutput();

      assertThatThrownBy(() -> Greeting.receive(accepted)).isInstanceOf(ProtocolException.class);
    }
  }
}
