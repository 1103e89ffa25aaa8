package org.countersign.app.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.countersign.app.network.Company;
import org.countersign.app.network.Squid;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real npm, against a registry on loopback. */
class HarnessInstallerTest {
  private static final String PACKAGE = "@anthropic-ai/claude-code-linux-arm64";

  @TempDir Path folder;
  private Home home;
  private HttpServer registry;
  private final AtomicInteger lookUps = new AtomicInteger();

  @BeforeEach
  void startRegistry() throws Exception {
    home = new Home(folder.resolve("home"));
    registry = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    registry.start();
  }

  @AfterEach
  void stopRegistry() {
    registry.stop(0);
  }

  @Test
  void installsOnceForAllUsersAndRunsNoScript() throws Exception {
    RealParts.requireNpm();
    Path trace = folder.resolve("script-ran");
    publish("touch " + trace);
    Files.createDirectories(home.harnesses().resolve(".installing-1/left"));
    assertThat(installer().installed(Harness.CLAUDE)).isEmpty();

    CompletableFuture<Path> other =
        CompletableFuture.supplyAsync(() -> installer().install(Harness.CLAUDE));
    Path installed = installer().install(Harness.CLAUDE);

    assertThat(other.get()).isEqualTo(installed);
    assertThat(installer().installed(Harness.CLAUDE)).contains(installed);
    assertThat(lookUps).hasValue(1);
    assertThat(trace).doesNotExist();
    assertThat(Files.getPosixFilePermissions(installed.resolve("claude")))
        .isEqualTo(PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThat(home.harnesses()).isDirectoryNotContaining("glob:**/.installing-*");
  }

  @Test
  void saysWhenTheRegistryLacksThePackage() {
    RealParts.requireNpm();
    assertRefused(installer(), "npm-failed");
  }

  @Test
  void saysWhenTheRegistryIsOutOfReach() {
    RealParts.requireNpm();
    HarnessInstaller installer = installer();
    registry.stop(0);
    assertRefused(installer, "npm-registry-unreachable");
  }

  @Test
  void saysWhenThereIsNoNpmOrNoBuild() {
    Npm absent = new Npm(List.of(folder.resolve("npm").toString()), CompanyNetwork.NONE);
    assertRefused(new HarnessInstaller(home, absent, "amd64"), "npm-missing");
    assertRefused(new HarnessInstaller(home, absent, "riscv64"), "harness-unsupported-machine");
  }

  private void assertRefused(HarnessInstaller installer, String code) {
    assertThatThrownBy(() -> installer.install(Harness.CLAUDE))
        .isInstanceOfSatisfying(Refusal.class, e -> assertThat(e.code()).isEqualTo(code));
    assertThat(installer.installed(Harness.CLAUDE)).isEmpty();
    assertThat(home.harnesses()).isDirectoryNotContaining("glob:**/.installing-*");
  }

  @Test
  void installsThroughTheCompanysProxy(@TempDir Path premises) throws Exception {
    RealParts.requireNpm();
    try (Company company = new Company(premises)) {
      HttpsServer secure =
          HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      secure.setHttpsConfigurator(new HttpsConfigurator(company.serving));
      registry.stop(0);
      registry = secure;
      registry.start();
      publish("true");

      assertThatThrownBy(() -> installer(company.network("hunter2", "")).install(Harness.CLAUDE))
          .hasMessageContaining("407")
          .hasMessageNotContaining("hunter2");
      assertThat(installer(company.network()).install(Harness.CLAUDE).resolve("claude"))
          .hasContent("a program");
    }
  }

  private HarnessInstaller installer() {
    return installer(CompanyNetwork.NONE);
  }

  private HarnessInstaller installer(CompanyNetwork network) {
    List<String> npm =
        List.of(
            "npm",
            "--@anthropic-ai:registry=" + url(),
            "--noproxy=127.0.0.1",
            "--fetch-retries=0",
            "--cache=" + folder.resolve("npm-cache"));
    return new HarnessInstaller(home, new Npm(npm, network), "aarch64");
  }

  private void publish(String script) throws Exception {
    String version = Harnesses.CLAUDE_VERSION;
    Map<String, ?> manifest =
        Map.of(
            "name",
            PACKAGE,
            "version",
            version,
            "scripts",
            Map.of("postinstall", script),
            "dist",
            Map.of("tarball", url() + "/package.tgz"));
    Path contents = Files.createDirectory(folder.resolve("package"));
    Files.writeString(contents.resolve("package.json"), Json.write(manifest));
    Files.writeString(contents.resolve("claude"), "a program");
    Process tar = new ProcessBuilder("tar", "czC", folder.toString(), "package").start();
    byte[] tarball = tar.getInputStream().readAllBytes();
    byte[] index =
        Json.write(Map.of("name", PACKAGE, "versions", Map.of(version, manifest))).getBytes(UTF_8);
    registry.createContext(
        "/",
        exchange -> {
          try (exchange) {
            boolean isIndex = exchange.getRequestURI().getPath().equals("/" + PACKAGE);
            lookUps.addAndGet(isIndex ? 1 : 0);
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(isIndex ? index : tarball);
          }
        });
  }

  private String url() {
    return (registry instanceof HttpsServer ? "https://" + Squid.HOST : "http://127.0.0.1")
        + ":"
        + registry.getAddress().getPort();
  }
}
