package org.countersign.app.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.network.Squid.HOST;
import static org.countersign.app.network.Squid.OTHER_HOST;
import static org.countersign.app.task.Services.get;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpHandlers;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import com.sun.net.httpserver.SimpleFileServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.countersign.app.git.GitHttpServer;
import org.countersign.app.harness.RealParts;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Whole tasks on a server with a {@code network.conf}, where only Squid has a route. */
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "Slow: runs with --all.")
class TaskBehindSquidTest {
  private static final String PUBLISH =
      """
      mkdir -p site/simple/acme package acme-1.dist-info
      echo 'a plug-in' > site/p.jar
      echo '{"name": "acme", "version": "1.0.0"}' > package/package.json
      echo 'console.log("from npm")' > package/index.js
      tar czf site/acme.tgz package
      echo 'print("from pip")' > acme.py
      printf 'Metadata-Version: 2.1\\nName: acme\\nVersion: 1\\n' > acme-1.dist-info/METADATA
      printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n' > acme-1.dist-info/WHEEL
      touch acme-1.dist-info/RECORD
      /usr/bin/python3 -m zipfile -c site/acme-1-py3-none-any.whl acme.py acme-1.dist-info
      echo '<a href="/acme-1-py3-none-any.whl">acme</a>' > site/simple/acme/index.html
      """;

  private static final String ANSWER = "{\"usage\":{\"input_tokens\":3,\"output_tokens\":4}}";

  @TempDir Path folder;
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private Company company;
  private HttpsServer site;
  private String portal;
  private String files;

  @BeforeEach
  void serve(@TempDir Path premises) throws Exception {
    RealParts.requireNpm();
    RealParts.requirePip();
    company = new Company(premises);
    TestTeam.run(folder, "sh", "-ec", PUBLISH);
    site = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    portal = HOST + ":" + site.getAddress().getPort();
    files = OTHER_HOST + ":" + site.getAddress().getPort();
    site.setHttpsConfigurator(new HttpsConfigurator(company.serving));
    route("/", SimpleFileServer.createFileHandler(folder.resolve("site")));
    route(
        "/moved", HttpHandlers.of(303, Headers.of("Location", "https://" + files + "/p.jar"), ""));
    route("/v1", HttpHandlers.of(200, Headers.of("Content-Type", "application/json"), ANSWER));
    site.start();
  }

  @AfterEach
  void stop() throws IOException {
    site.stop(0);
    company.close();
  }

  @Test
  void theFetchSetupModelGateAndPushAllGetThrough() throws IOException {
    try (GitHttpServer git = new GitHttpServer(folder, "git-token-1", company.serving)) {
      String remote = git.url().replace("127.0.0.1", HOST) + "/core/remote.git";
      Services.withNetwork(company.settings(), () -> merge(remote));
      assertThat(git.authorizations).anyMatch(pair -> pair.endsWith(":git-token-1"));
    }
    assertThat(requests).contains(portal + "/v1/chat/completions Bearer model-key-1");
  }

  private void merge(String remote) {
    TestTeam team = new TestTeam(folder);
    // It downloads as the wrappers of Gradle and Maven do.
    team.push(
        """
        echo 'void main(String[] url) throws Exception {
          URI.create(url[0]).toURL().openStream().transferTo(System.out); }' > Get.java\
        """);
    team.repository.putAll(
        Map.of(
            "url", remote,
            "credential_secret", "GIT",
            "network", List.of(portal),
            "toolchain", List.of(System.getProperty("java.home")),
            "setup",
                """
                set -e; cd
                pip3 install --disable-pip-version-check --target py --index-url https://%1$s/simple acme
                npm install --no-audit --no-update-notifier --prefix . https://%1$s/acme.tgz
                """
                    .formatted(portal),
            "gate", "java Get.java https://%s/p.jar | grep plug-in".formatted(portal)));
    team.teamKeys.put(
        "providers",
        List.of(
            Map.of(
                "name",
                "main",
                "api",
                "openai",
                "base_url",
                "https://" + portal,
                "key_secret",
                "KEY")));
    team.workerKeys.put("provider", "main");
    team.worker =
        """
        set -e
        curl -fsS -d '{"model": "m"}' $OPENAI_BASE_URL/chat/completions
        { python3 ~/py/acme.py; node ~/node_modules/acme; } > docs/note.md
        """;
    team.apply();
    get(SecretChanges.class).set(team.first, team.name, "GIT", "git-token-1");
    get(SecretChanges.class).set(team.first, team.name, "KEY", "model-key-1");

    String id = team.ready(TestTeam.BRIEF);
    team.approve(team.first, id);
    team.merged(id);

    assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo("from pip\nfrom npm");
    assertThat(team.task(id).runs()).extracting(RunView::tokens).contains(7L);
  }

  @Test
  void aRedirectsHostIsNamedAndOnceListedGetsNoKeyOfTheFirst() throws IOException {
    Services.withNetwork(company.settings(), this::followTheRedirect);
  }

  private void followTheRedirect() {
    TestTeam team = new TestTeam(folder);
    team.worker =
        "curl -fsSL -H 'Authorization: portal-key' https://%s/moved > docs/note.md"
            .formatted(portal);
    team.workerKeys.put("network", List.of(portal));
    team.apply();

    TaskView refused = team.drain(team.submit(TestTeam.BRIEF));

    assertThat(refused.state()).isNotEqualTo(TaskState.READY);
    assertThat(refused.runs().getFirst().hosts())
        .extracting(RunView.Host::host, RunView.Host::allowed)
        .containsExactlyInAnyOrder(tuple(portal, true), tuple(files, false));
    assertThat(requests).containsOnly(portal + "/moved portal-key");

    team.workerKeys.put("network", List.of(portal, files));
    team.apply();
    team.ready(TestTeam.BRIEF);

    assertThat(requests).endsWith(files + "/p.jar null");
  }

  private void route(String path, HttpHandler handler) {
    site.createContext(
        path,
        (HttpExchange exchange) -> {
          Headers headers = exchange.getRequestHeaders();
          requests.add(
              "%s%s %s"
                  .formatted(
                      headers.getFirst("Host"),
                      exchange.getRequestURI(),
                      headers.getFirst("Authorization")));
          handler.handle(exchange);
        });
  }
}
