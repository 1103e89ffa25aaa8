package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** In an organisation of its own, with two feeds on loopback. */
@Slow
class DependenciesIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();

  @Test
  void anAdminSeesWhatIsTouchedAndWhyTheFixWaits() throws IOException {
    String organisation = "deps-" + UUID.randomUUID().toString().substring(0, 6);
    Colleague admin = Colleague.adminOfNew(installation, organisation);
    HttpServer server = serve();
    String host = "127.0.0.1:" + server.getAddress().getPort();
    SampleTeam team =
        new SampleTeam(installation)
            .push("package.json", "{\"dependencies\": {\"pad\": \"1.0.0\", \"wide\": \"^1\"}}")
            .worker(
                "echo '{\"dependencies\": {\"pad\": \"2.0.0\", \"other\": \"^3\"}}' > package.json");
    try {
      installation.cli("permit", "add", host, "--organisation", organisation).exits(0);
      installation
          .cli("permit", "add", team.remote().toString(), "--organisation", organisation)
          .exits(0);
      admin
          .cli(
              "apply",
              SampleTeam.write(team.folder().resolve("team.yaml"), Json.write(team.file))
                  .toString())
          .exits(0);
      assertThat(admin.cli("advisories").exits(1).out()).contains("is off");
      admin
          .cli(
              "threats",
              "on",
              "--without=epss,nvd,cve,owasp-llm",
              "--mirror=kev=http://" + host,
              "--mirror=osv=http://" + host)
          .exits(0);
      admin.cli("threats", "refresh", "--wait");

      assertThat(admin.cli("advisories", "--refresh", "--search", "cve-2026").exits(1).out())
          .containsPattern(
              "OSV-1 .* new +high, exploited +\\S+/app +pad 1.0.0 +2.0.0 +package.json")
          .contains("Nothing in the repository pins \"wide ^1\"");
      Visitor page = CHROMIUM.signIn(admin, "/advisories");
      assertThat(page.panel("Newest first")).containsText("Known to be exploited");
      assertThat(page.panel("Newest first")).containsText("Fixed in 2.0.0");
      page.fill("Advisory, CVE or package", "absent");
      assertThat(page.panel("Newest first")).containsText("No such advisory");

      Path brief =
          SampleTeam.write(
              team.folder().resolve("brief.md"), "Paths: **\nObjective: Take the fix.");
      assertThat(
              admin
                  .cli("task", "submit", brief.toString(), "--team", team.name, "--wait")
                  .exits(1)
                  .out())
          .contains("No admin has named a registry for npm");
      page.page().navigate(installation.url() + "/threats");
      page.press("Set the registry: npm")
          .fill("Address of the registry", "http://" + host)
          .confirm("Save the address");
      assertThat(page.panel("Release dates")).containsText(host);
      page.page().navigate(installation.url() + "/teams/" + team.name + "/tasks/T-1");
      assertThat(page.find("main")).containsText("Nothing in the repository pins \"other ^3\"");
      page.press("Request a waiver");
      assertThat(page.page().getByText("New dependencies have been out for 14 days")).isVisible();
    } finally {
      admin.cli("threats", "off").exits(0);
      server.stop(0);
    }
  }

  private static HttpServer serve() throws IOException {
    String kev =
        """
        {"dateReleased": "2026-01-02T00:00:00Z", "count": 1,
         "vulnerabilities": [{"cveID": "CVE-2026-1001", "dateAdded": "2026-01-02", "vulnerabilityName": "Pad runs code"}]}
        """;
    String advisory =
        """
        {"id": "OSV-1", "aliases": ["CVE-2026-1001"], "modified": "%1$s", "published": "%1$s",
         "summary": "Pad runs code from a padded string", "database_specific": {"severity": "HIGH"},
         "affected": [{"package": {"ecosystem": "npm", "name": "pad"},
                       "ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "2.0.0"}]}]}]}
        """
            .formatted(Instant.now().minus(Duration.ofHours(3)));
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      zip.putNextEntry(new ZipEntry("OSV-1.json"));
      zip.write(advisory.getBytes(UTF_8));
    }
    Map<String, byte[]> files =
        Map.of(
            "/known_exploited_vulnerabilities.json",
            kev.getBytes(UTF_8),
            "/npm/all.zip",
            archive.toByteArray());
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              try (exchange) {
                byte[] file = files.getOrDefault(exchange.getRequestURI().getPath(), new byte[0]);
                exchange.sendResponseHeaders(file.length == 0 ? 404 : 200, 0);
                exchange.getResponseBody().write(file);
              }
            });
    server.start();
    return server;
  }
}
