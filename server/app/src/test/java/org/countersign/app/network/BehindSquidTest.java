package org.countersign.app.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.network.Squid.HOST;
import static org.countersign.app.network.Squid.PASSWORD;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.countersign.app.git.Clone;
import org.countersign.app.git.Clones;
import org.countersign.app.git.GitHttpServer;
import org.countersign.app.git.PushResult;
import org.countersign.app.git.Remote;
import org.countersign.app.harness.RealParts;
import org.countersign.app.task.TestTeam;
import org.countersign.core.CommitId;
import org.countersign.core.Home;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.SandboxNetwork;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.team.Api;
import org.countersign.gateway.Admission;
import org.countersign.gateway.Gateway;
import org.countersign.gateway.ModelAccess;
import org.countersign.gateway.ModelCall;
import org.countersign.gateway.Ruling;
import org.countersign.gateway.RunAccess;
import org.countersign.gateway.RunEvents;
import org.countersign.gateway.SandboxTrust;
import org.countersign.gateway.Uplink;
import org.countersign.runner.LocalRunner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real programs in a real sandbox, and the server's own git, where only Squid has a route. */
@Timeout(180)
class BehindSquidTest {
  private static final String MODEL_CALL =
      "curl -sS -d '{\"model\":\"m\",\"max_tokens\":5}' %s/v1/messages"
          .formatted(SandboxPaths.GATEWAY_URL);
  private static final Map<String, String> FILES =
      Map.of(
          "/note",
          "a note",
          "/v1/messages",
          "{\"id\":\"an answer\"}",
          "/@acme/ui",
          "{\"name\":\"@acme/ui\",\"dist-tags\":{\"latest\":\"1.2.3\"},"
              + "\"versions\":{\"1.2.3\":{\"name\":\"@acme/ui\",\"version\":\"1.2.3\"}}}",
          "/acme/parent/1/parent-1.pom",
          "<project><modelVersion>4.0.0</modelVersion><groupId>acme</groupId>"
              + "<artifactId>parent</artifactId><version>1</version>"
              + "<packaging>pom</packaging></project>");

  private static Company company;

  @TempDir Path folder;
  private final List<String> served = new CopyOnWriteArrayList<>();
  private HttpsServer secure;
  private HttpServer plain;
  private GitHttpServer git;
  private ModelAccess model;

  @BeforeAll
  static void found(@TempDir Path premises) throws Exception {
    company = new Company(premises);
  }

  @AfterAll
  static void close() throws IOException {
    if (company != null) {
      company.close();
    }
  }

  @BeforeEach
  void serve() throws IOException {
    InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    secure = HttpsServer.create(loopback, 0, "/", this::answer);
    secure.setHttpsConfigurator(new HttpsConfigurator(company.serving));
    secure.start();
    plain = HttpServer.create(loopback, 0, "/", this::answer);
    plain.start();
    new TestTeam(folder, "app", null);
    git = new GitHttpServer(folder.resolve("app"), "token", company.serving);
  }

  @AfterEach
  void stop() {
    secure.stop(0);
    plain.stop(0);
    git.close();
  }

  @Test
  void curlAndGitGetThroughAndNeverSeeThePassword() throws IOException {
    CompanyNetwork network = company.network();
    String said =
        sandbox(
            network,
            """
            curl -fsS %s/note && echo ' by TLS'
            curl -fsS %s/note && echo ' in plain'
            git clone -q %s app && cat app/private.txt
            env; grep -rl pl:um /countersign $HOME
            """
                .formatted(url(secure), url(plain), gitUrl().replace("//", "//bot:token@")));
    assertThat(said).contains("a note by TLS", "a note in plain", "plum\n");
    assertThat(network.proxy().masked(said)).isEqualTo(said);
    assertThat(served).hasSize(2).noneMatch(request -> request.contains("Proxy-auth"));
  }

  @Test
  void npmAndMavenNeedNoEdit() throws IOException {
    RealParts.requireNpm();
    String said =
        sandbox(
            company.network(),
            """
            npm view --no-update-notifier --fetch-retries=0 --registry=%1$s @acme/ui version
            echo '<project><modelVersion>4.0.0</modelVersion><artifactId>child</artifactId>
              <parent><groupId>acme</groupId><artifactId>parent</artifactId><version>1</version></parent>
              <repositories><repository><id>central</id><url>%1$s</url></repository></repositories>
              </project>' > pom.xml
            mvn -B validate
            """
                .formatted(url(secure)));
    assertThat(said).contains("1.2.3", "Downloaded from central", "BUILD SUCCESS");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aModelCallGoesThrough(boolean tls) throws IOException {
    model =
        new ModelAccess(Api.ANTHROPIC, URI.create(url(tls ? secure : plain)), "key-7741-x", "m");
    assertThat(sandbox(company.network(), MODEL_CALL)).contains("an answer");
    assertThat(served).singleElement().asString().contains("key-7741-x").doesNotContain("Basic");
  }

  @Test
  void withoutTheBundleNobodyTrustsTheHost() throws IOException {
    CompanyNetwork network = company.network(PASSWORD, "");
    model = new ModelAccess(Api.ANTHROPIC, URI.create(url(secure)), "key-7741-x", "m");
    assertThat(sandbox(network, MODEL_CALL + "; curl -sS " + url(secure) + "/note"))
        .contains("issued by CN=Corp Root", "ca_bundle", "curl: (60)");
    assertThatThrownBy(() -> fetch(network))
        .hasMessageContainingAll("issued by CN=Corp Root", "ca_bundle");
    assertThat(served).isEmpty();
    assertThat(git.authorizations).isEmpty();
  }

  @Test
  void aWrongPasswordIsSaidAndNotShown() throws IOException {
    CompanyNetwork network = company.network("hunter2", "ca_bundle=bundle.pem");
    assertThat(sandbox(network, "curl -sSi " + url(plain) + "/note"))
        .contains("HTTP/1.1 502", "did not accept the password", "proxy_password")
        .doesNotContain("hunter2", "Basic");
    assertThatThrownBy(() -> fetch(network))
        .hasMessageContaining("did not accept the password")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void theProxysErrorPageStaysOutOfTheSandbox() throws IOException {
    String url = url(plain);
    assertThat(
            sandbox(
                company.network(),
                "curl -sSi %s/note; curl -sS -X TRACE %s/note"
                    .formatted(url.replace(HOST, "blocked.test"), url)))
        .contains("or the proxy on the way to it, answered 403", "TRACE is not sent")
        .doesNotContain("<html", "Basic");
  }

  @Test
  void aTunnelLeadsToItsOwnHostAlone() throws IOException {
    assertThat(
            sandbox(
                company.network(),
                "curl -ksS --connect-to ::%s:%d https://other.test/note"
                    .formatted(HOST, secure.getAddress().getPort())))
        .contains("access denied");
    assertThat(served).isEmpty();
  }

  @Test
  void theServerFetchesAndPushes() throws IOException {
    // Large enough to be sent in chunks.
    TestTeam.run(
        folder.resolve("app/seed"),
        "sh",
        "-c",
        "head -c 3000000 /dev/urandom > big && git add big"
            + " && git -c user.name=t -c user.email=t@example.org commit -qm Big"
            + " && git push -q ../remote.git main:big");
    try (Clone clone = open(company.network())) {
      CommitId base = clone.fetch("main").commit();
      CommitId head = clone.fetch("big").commit();
      TestTeam.run(
          folder.resolve("app/remote.git"),
          "sh",
          "-c",
          "git branch -D big && git gc -q --prune=now");
      assertThat(clone.push(head, "main", base)).isEqualTo(new PushResult.Pushed());
      assertThat(TestTeam.run(folder.resolve("app/remote.git"), "git", "rev-parse", "main"))
          .isEqualTo(head.hex());
    }
  }

  private void fetch(CompanyNetwork network) {
    try (Clone clone = open(network)) {
      clone.fetch(null);
    }
  }

  private Clone open(CompanyNetwork network) {
    return new Clones(folder.resolve("cache"), new Uplink(network, _ -> List.of()))
        .open(UUID.randomUUID(), "app", new Remote(gitUrl(), "token", null));
  }

  private String sandbox(CompanyNetwork network, String script) throws IOException {
    Home home = new Home(folder.resolve("home"));
    RealParts.requireSandbox(home);
    Path own = Files.createTempDirectory(folder, "bot");
    for (Map.Entry<String, String> file : SandboxNetwork.homeFiles().entrySet()) {
      Files.createDirectories(own.resolve(file.getKey()).getParent());
      Files.writeString(own.resolve(file.getKey()), file.getValue());
    }
    List<String> hosts =
        List.of(
            URI.create(url(secure)).getAuthority(),
            URI.create(url(plain)).getAuthority(),
            URI.create(gitUrl()).getAuthority(),
            "blocked.test:" + plain.getAddress().getPort());
    StringBuilder said = new StringBuilder();
    try (Gateway gateway = new Gateway(new Uplink(network, _ -> List.of()))) {
      SandboxSpec spec =
          new SandboxSpec(
              UUID.randomUUID(),
              List.of("sh", "-c", "exec 2>&1\n" + script),
              SandboxNetwork.environment(),
              List.of(new Mount(own, SandboxPaths.HOME, true)),
              List.of(),
              null,
              gateway
                  .open(
                      new RunAccess(EgressRules.of(hosts, true), model),
                      new Free(),
                      _ -> Ruling.ALLOWED)
                  .socket(),
              List.of(),
              Limits.of(Duration.ofMinutes(2), null, null, null));
      new LocalRunner(home)
          .start(
              new SandboxTrust(network, home.cache().resolve("trust")).addTo(spec),
              (_, bytes) -> said.append(new String(bytes, UTF_8)))
          .await();
    }
    return said.toString();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().readAllBytes();
      served.add(exchange.getRequestURI() + " " + exchange.getRequestHeaders().entrySet());
      String file = FILES.get(exchange.getRequestURI().getPath());
      exchange.sendResponseHeaders(file == null ? 404 : 200, file == null ? -1 : file.length());
      if (file != null) {
        exchange.getResponseBody().write(file.getBytes(UTF_8));
      }
    }
  }

  private String gitUrl() {
    return git.url().replace("127.0.0.1", HOST) + "/remote.git";
  }

  private static String url(HttpServer server) {
    return "%s://%s:%d"
        .formatted(
            server instanceof HttpsServer ? "https" : "http", HOST, server.getAddress().getPort());
  }

  private static final class Free implements RunEvents {
    @Override
    public void decided(String hostAndPort, boolean allowed, String reason) {}

    @Override
    public Admission admit(ModelCall call) {
      return new Admission.Reserved(null, (_, _) -> {});
    }
  }
}
