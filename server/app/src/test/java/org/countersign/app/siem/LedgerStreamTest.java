package org.countersign.app.siem;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntSupplier;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.countersign.app.audit.LedgerProofs;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.store.Database;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.authority.Halt;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.Target;
import org.countersign.core.ledger.Hash;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.core.monitoring.MonitoringStatus;
import org.countersign.core.monitoring.MonitoringStatus.StreamState;
import org.countersign.core.monitoring.Receiver;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class LedgerStreamTest {
  private static SSLContext serving;
  private static Uplink trusting;

  private final List<String> heard = new CopyOnWriteArrayList<>();
  private final List<String> authorizations = new CopyOnWriteArrayList<>();
  private volatile IntSupplier status = () -> 204;
  private HttpsServer siem;
  private Receiver receiver;
  private TestTeam team;
  @TempDir Path folder;

  @BeforeAll
  static void makeACertificate(@TempDir Path folder) throws Exception {
    TestTeam.run(
        folder,
        "sh",
        "-ec",
        """
        openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=siem.test \\
          -addext subjectAltName=DNS:siem.test -keyout host.key -out host.pem
        openssl pkcs12 -export -in host.pem -inkey host.key -name host -out host.p12 -passout pass:changeit
        """);
    char[] password = "changeit".toCharArray();
    KeyStore store = KeyStore.getInstance(folder.resolve("host.p12").toFile(), password);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, password);
    serving = SSLContext.getInstance("TLS");
    serving.init(keys.getKeyManagers(), null, null);
    trusting =
        new Uplink(
            new CompanyNetwork(null, List.of((X509Certificate) store.getCertificate("host"))),
            _ -> List.of(InetAddress.getLoopbackAddress()));
  }

  @BeforeEach
  void startTheSiem() throws IOException {
    team = new TestTeam(folder).kept();
    team.apply();
    siem = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    siem.setHttpsConfigurator(new HttpsConfigurator(serving));
    siem.setExecutor(Thread::startVirtualThread);
    siem.createContext(
        "/in",
        exchange -> {
          try (exchange) {
            authorizations.add(exchange.getRequestHeaders().getFirst("Authorization"));
            heard.addAll(
                new String(exchange.getRequestBody().readAllBytes(), UTF_8).lines().toList());
            exchange.sendResponseHeaders(status.getAsInt(), -1);
          }
        });
    siem.start();
    receiver = receiver("https", "siem.test", siem.getAddress().getPort());
  }

  @AfterEach
  void stopTheSiem() {
    siem.stop(0);
  }

  @Test
  void itGetsEachEntryOnceInOrderAndByteForByteWhicheverServerSends() throws IOException {
    assertThat(state().waiting()).isEqualTo(exported().size());
    send();
    team.halt(Halt.Scope.TEAM, null);
    append(501);
    send();
    send();

    assertThat(entries()).isEqualTo(exported());
    assertThat(authorizations).containsExactly("Splunk plum", "Splunk plum", "Splunk plum");
    assertThat(String.join("", heard)).doesNotContain("An incident.");
    JsonNode last = Json.MAPPER.readTree(heard.getLast());
    assertThat(last.path("team").asString()).isEqualTo(team.name);
    assertThat(last.path("id").asString())
        .isEqualTo(Hash.ofLeaf(exported().getLast().getBytes(UTF_8)).hex());
    assertThat(last.path("checkpoint").asString())
        .isEqualTo(get(LedgerProofs.class).checkpoint(team.first, team.name));
    assertThat(state().state()).isEqualTo(StreamState.UP_TO_DATE);
    assertThat(state().sent()).isEqualTo(heard.size());
    assertThat(state().waiting()).isZero();
  }

  @Test
  void whatWasNotConfirmedWaitsAndIsSentAgain() throws IOException {
    for (int refusal : List.of(503, 302)) {
      status = () -> refusal;
      send();
      assertThat(state().state()).isEqualTo(StreamState.FAILING);
      assertThat(state().problem()).contains("HTTP status " + refusal);
      assertThat(state().sent()).isZero();
    }
    heard.clear();
    status = () -> 200;
    send();

    assertThat(entries()).isEqualTo(exported());
    assertThat(state().problem()).isNull();
  }

  @Test
  void whileOneServerSendsATeamsEntriesAnotherDoesNot() throws IOException {
    status =
        () -> {
          status = () -> 204;
          append(1);
          send();
          return 204;
        };
    send();

    assertThat(entries()).isEqualTo(exported());
  }

  @Test
  void itIsBehindOnceAnEntryHasWaitedFiveMinutes() {
    assertThat(state().state()).isEqualTo(StreamState.UP_TO_DATE);
    assertThat(server(Duration.ofMinutes(6)).status(receiver, organisations()).state())
        .isEqualTo(StreamState.BEHIND);
  }

  @Test
  void aReceiverWithAnothersCertificateGetsNothing() {
    for (String scheme : List.of("https", "tls")) {
      receiver = receiver(scheme, "other.test", siem.getAddress().getPort());
      send();
      assertThat(state().problem()).contains("certificate of other.test");
    }
    assertThat(heard).isEmpty();
  }

  @Test
  void anAlteredLedgerIsNotSent() {
    team.refileFirstEntry("elsewhere");
    send();

    assertThat(heard).isEmpty();
    assertThat(state().problem()).contains("cannot be verified");
  }

  @Test
  void aLedgerThatNoLongerHoldsWhatWasSentStartsOver() throws IOException {
    send();
    team.asOwner("update siem_position set last_hash = 'lost'");
    append(1);
    heard.clear();
    send();

    assertThat(entries()).isEqualTo(exported());
  }

  @Test
  void syslogCountsOnlyOnceItHasReadToTheEnd() throws Exception {
    try (ServerSocket syslog =
        serving
            .getServerSocketFactory()
            .createServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      receiver = receiver("tls", "siem.test", syslog.getLocalPort());
      CompletableFuture<String> cut = listen(syslog, false);
      Syslog patient =
          new Syslog(trusting, receiver.target(), Duration.ofMinutes(2), Duration.ofMinutes(1));
      assertThatThrownBy(() -> patient.send(List.of()))
          .hasMessageContaining("closed the connection early");
      cut.get();

      CompletableFuture<String> read = listen(syslog, true);
      send();
      // ISO 8859-1 has one character for each byte, which is what a frame counts.
      for (String rest = read.get(); !rest.isEmpty(); ) {
        int start = rest.indexOf(' ') + 1;
        int end = start + Integer.parseInt(rest.substring(0, start - 1));
        String message = new String(rest.substring(start, end).getBytes(ISO_8859_1), UTF_8);
        assertThat(message).matches("<110>1 \\S+Z - countersign - [a-z-]+ - \\{.*}");
        heard.add(message.substring(message.indexOf('{')));
        rest = rest.substring(end);
      }
    }
    assertThat(entries()).isEqualTo(exported());
    assertThat(state().waiting()).isZero();
  }

  /** One that does not read says goodbye right after the handshake. */
  private static CompletableFuture<String> listen(ServerSocket syslog, boolean reads) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (Socket socket = syslog.accept()) {
            ((SSLSocket) socket).startHandshake();
            if (!reads) {
              socket.shutdownOutput();
            }
            byte[] all = socket.getInputStream().readAllBytes();
            return reads ? new String(all, ISO_8859_1) : "";
          } catch (IOException cutByTheSender) {
            return "";
          }
        },
        Thread::startVirtualThread);
  }

  private static Receiver receiver(String scheme, String host, int port) {
    return new Receiver(
        URI.create("%s://%s:%d/in".formatted(scheme, host, port)),
        Target.parse(host, port).orElseThrow(),
        "Splunk plum");
  }

  /** Each is a replica of its own, which shares only the database with the others. */
  private static LedgerStream server(Duration ahead) {
    return new LedgerStream(
        MonitoringSettings.OFF,
        get(Database.class),
        get(Ledger.class),
        trusting,
        Clock.offset(get(Clock.class), ahead));
  }

  private List<UUID> organisations() {
    return List.of(team.first.organisation());
  }

  private void send() {
    server(Duration.ZERO).send(receiver, organisations());
  }

  private MonitoringStatus.Siem state() {
    return server(Duration.ZERO).status(receiver, organisations());
  }

  private void append(int entries) {
    get(Database.class)
        .run(
            team.first.organisation(),
            tx -> {
              var ledger = get(Ledger.class).lock(tx, Access.all(tx).getFirst());
              for (int i = 0; i < entries; i++) {
                ledger.append(
                    "organisation", "permit-added", "server", Map.of("entry", "größe-" + i));
              }
            });
  }

  private List<String> entries() {
    return heard.stream()
        .map(line -> line.substring(line.indexOf("\"entry\":") + 8, line.length() - 1))
        .toList();
  }

  private List<String> exported() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    get(LedgerProofs.class).export(team.first, team.name).writeTo(out);
    return out.toString(UTF_8).lines().skip(1).toList();
  }
}
