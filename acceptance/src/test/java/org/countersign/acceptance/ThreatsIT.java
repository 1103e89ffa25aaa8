package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.threat.BundlePart;
import org.countersign.core.threat.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** In an organisation of its own, with a KEV whose bundle takes two parts, and no other feed. */
@Slow
class ThreatsIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final int RECORDS = 2000;

  private final Installation installation = Installation.shared();

  @Test
  void anAdminImportsABundleThenLetsTheServerFetchThenTurnsItOff(@TempDir Path folder)
      throws IOException {
    String organisation = "threats-" + UUID.randomUUID().toString().substring(0, 6);
    Colleague admin = Colleague.adminOfNew(installation, organisation);
    HttpServer server = serve();
    String host = "127.0.0.1:" + server.getAddress().getPort();
    List<String> mirrors =
        Stream.of(Source.values())
            .map(source -> "--mirror=" + source.word() + "=http://" + host)
            .toList();
    try {
      Path bundle = folder.resolve("threats.zip");
      String key =
          installation
              .cli(
                  with(
                      mirrors,
                      "threats",
                      "bundle",
                      "--json",
                      "--key",
                      folder.resolve("key").toString(),
                      "--out",
                      bundle.toString()))
              .exits(1)
              .json()
              .path("key")
              .asString();
      assertThat(Files.size(bundle)).isGreaterThan(BundlePart.BYTES);

      Visitor page = CHROMIUM.signIn(admin, "/threats");
      page.press("Turn on")
          .choose("Where snapshots come from", "Signed bundles are imported, for a closed network.")
          .confirm("Use this source");
      upload(page, bundle);
      assertThat(page.panel("Feeds")).containsText("The bundle is not signed by a trusted key.");
      page.press("Trust a key").fill("Public key", key).confirm("Trust this key");
      upload(page, bundle);
      assertThat(page.panel("Feeds")).containsText("2,000 records");
      assertThat(page.find("main"))
          .containsText("New Maven, npm, PyPI, Go, Cargo dependencies cannot be checked.");
      assertThat(admin.cli("threats", "import", bundle.toString()).exits(1).out())
          .containsPattern("kev +fresh");

      installation.cli("permit", "add", host, "--organisation", organisation).exits(0);
      admin.cli(with(mirrors, "threats", "on")).exits(0);
      JsonNode feeds =
          admin.cli("threats", "refresh", "--wait", "--json").exits(1).json().path("feeds");
      assertThat(feeds.at("/0/snapshot/origin").asString()).isEqualTo("http://" + host);
      assertThat(page.panel("Feeds"))
          .containsText("There is nothing at http://" + host + "/npm/all.zip.");

      page.press("Turn off: Threat intelligence").confirm("Turn off");
      assertThat(admin.cli("threats", "status").exits(0).out()).contains("head turned it off");
    } finally {
      admin.cli("threats", "off").exits(0);
      server.stop(0);
    }
  }

  private static void upload(Visitor page, Path file) {
    page.page().waitForFileChooser(() -> page.press("Import a bundle")).setFiles(file);
  }

  private static String[] with(List<String> options, String... command) {
    return Stream.concat(Stream.of(command), options.stream()).toArray(String[]::new);
  }

  private static HttpServer serve() throws IOException {
    Random random = new Random(1);
    List<Map<String, String>> entries =
        IntStream.range(0, RECORDS)
            .mapToObj(number ->
                Map.of(
                    "cveID",
                    "CVE-2026-%05d".formatted(number),
                    "dateAdded",
                    "2026-01-02",
                    "vulnerabilityName",
                    random
                        .ints(300, '一', '龥')
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining())))
            .toList();
    byte[] kev =
        Json.MAPPER.writeValueAsBytes(
            Map.of(
                "dateReleased",
                "2026-01-02T00:00:00Z",
                "count",
                RECORDS,
                "vulnerabilities",
                entries));
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/known_exploited_vulnerabilities.json",
            exchange -> {
              try (exchange) {
                exchange.sendResponseHeaders(200, kev.length);
                exchange.getResponseBody().write(kev);
              }
            });
    server.start();
    return server;
  }
}
