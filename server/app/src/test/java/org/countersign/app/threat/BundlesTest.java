package org.countersign.app.threat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.app.threat.FeedServer.NPM;
import static org.countersign.app.threat.FeedServer.NPM_CHANGES;
import static org.countersign.app.threat.FeedServer.PAD;
import static org.countersign.app.threat.FeedServer.gzip;
import static org.countersign.app.threat.FeedServer.status;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.countersign.app.network.Company;
import org.countersign.app.network.Squid;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.cli.Main;
import org.countersign.core.Json;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.threat.Advisory;
import org.countersign.core.threat.Bundle;
import org.countersign.core.threat.BundlePart;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.FeedFetch;
import org.countersign.core.threat.Fetcher;
import org.countersign.core.threat.Snapshot;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings.Mode;
import org.countersign.core.threat.ThreatView;
import org.countersign.gateway.Uplink;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** The real command makes each bundle, without a server. */
class BundlesTest {
  @TempDir Path folder;

  @AutoClose private final FeedServer server = new FeedServer();
  private final Caller admin = Services.newPerson(TestDatabase.newOrganisation(), true);
  private final ThreatChanges changes = get(ThreatChanges.class);
  private Map<String, String> mirrors = server.mirrors();
  private String key = "";

  BundlesTest() throws IOException {}

  @Test
  void aBundleCountsOnlyWhileItsKeyIsTrusted() throws IOException {
    TestTeam team = new TestTeam(folder, "core", admin);
    team.apply();
    byte[] bundle = make(0);
    assertThat(Files.getPosixFilePermissions(folder.resolve("k")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    server.asked.clear();
    refuses("threats-off", () -> send(bundle));
    changes.apply(
        admin,
        new ThreatChange(
            Mode.BUNDLES,
            null,
            mirrors,
            List.of(SigningKey.generate("threats").verifierKey().toString()),
            null));
    refuses("bundle-untrusted", () -> send(bundle));

    trust();
    send(bundle);
    get(Refreshes.class).refresh(admin.organisation(), List.of(Feed.values()));
    assertThat(server.asked).isEmpty();
    assertThat(view().feeds()).allMatch(line -> line.state() == Snapshot.State.FRESH);
    assertThat(get(Threats.class).advisories(admin.organisation(), List.of(PAD)))
        .extracting(Advisory::id, Advisory::exploited)
        .containsExactly(tuple("OSV-1", true));
    assertThat(
            team.asOwner(
                "update ledger_entry set leaf = leaf where position('threat-bundle-imported' in entry) > 0"))
        .isEqualTo(1);

    changes.apply(admin, ThreatChange.ofKeys(List.of(), List.of(VerifierKey.parse(key).id())));
    assertThat(view().feeds()).allMatch(line -> line.state() == Snapshot.State.MISSING);
  }

  @Test
  void aRelabelledOrChangedBundleIsRefused() throws IOException {
    byte[] bundle = make(0);
    trust();

    refuses(
        "bundle-altered",
        () ->
            send(
                edited(
                    bundle,
                    "manifest.json",
                    bytes -> {
                      ObjectNode envelope = (ObjectNode) Json.MAPPER.readTree(bytes);
                      String manifest =
                          new String(
                                  Base64.getDecoder().decode(envelope.path("payload").asString()),
                                  UTF_8)
                              .replaceAll("\"time\":\"[^\"]+", "\"time\":\"" + Instant.now());
                      return Json.MAPPER.writeValueAsBytes(
                          envelope.put(
                              "payload",
                              Base64.getEncoder().encodeToString(manifest.getBytes(UTF_8))));
                    })));
    byte[] none = gzip("");
    refuses("bundle-altered", () -> send(edited(bundle, "osv-npm.tsv.gz", _ -> none)));
    refuses("bad-bundle", () -> send(Arrays.copyOf(bundle, bundle.length / 2)));
    refuses("bad-bundle", () -> send(new byte[0]));
    refuses(
        "feed-too-large", () -> send(edited(bundle, "kev.tsv.gz", _ -> new byte[Bundle.LARGEST])));
    assertThat(view().feeds()).allMatch(line -> line.state() == Snapshot.State.MISSING);
  }

  @Test
  void itsOwnTimeCountsAndAnOlderOneCannotReplaceIt() throws IOException {
    byte[] older = make(0);
    byte[] newer = make(0);
    trust();

    ThreatsTest.later(Duration.ofHours(-1), () -> refuses("bundle-future", () -> send(newer)));
    ThreatsTest.later(
        Duration.ofHours(25),
        () -> {
          send(newer);
          assertThat(view().problem())
              .contains("older than 24 hours", "No new dependency can be checked");
        });
    refuses("bundle-replayed", () -> send(older));
    send(newer);
    assertThat(view().problem()).isNull();
  }

  @Test
  void aFeedThatFailsKeepsItsOldTimeAndAnotherFileIsNotOverwritten() throws IOException {
    byte[] first = make(0);
    server.serve(NPM, "");
    byte[] second = make(1);

    assertThat(server.asked)
        .contains(NPM_CHANGES)
        .anyMatch(url -> url.contains("lastModStartDate"));
    assertThat(snapshot(second, Feed.OSV_NPM)).isEqualTo(snapshot(first, Feed.OSV_NPM));
    assertThat(snapshot(second, Feed.KEV).time()).isAfter(snapshot(first, Feed.KEV).time());

    Files.writeString(folder.resolve("b"), "notes");
    assertThat(make(2)).asString(UTF_8).isEqualTo("notes");
  }

  @Test
  void theCommandAndTheServerGoThroughTheCompanysProxyAndTrustItsAuthority() throws Exception {
    HttpsServer https = HttpsServer.create();
    try (Company company = new Company(folder)) {
      https.setHttpsConfigurator(new HttpsConfigurator(company.serving));
      try (FeedServer behind = new FeedServer(https)) {
        String origin = "https://" + Squid.HOST + ":" + behind.port();
        mirrors =
            mirrors.keySet().stream()
                .collect(Collectors.toMap(name -> name, name -> origin + "/" + name));
        Fetcher fetcher =
            new Hurried(new Uplink(company.network(), _ -> List.of())).fetcher(origin);

        assertThat(
                new FeedFetch(Feed.KEV, fetcher, origin + "/kev", null, Instant.now(), _ -> {})
                    .run()
                    .cursor())
            .isEqualTo(behind.earlier);
        assertThat(snapshot(make(0), Feed.NVD).records()).isEqualTo(1);
        company.network(Squid.PASSWORD, "");
        make(3);
      }
    }
  }

  private byte[] make(int status) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "threats",
                "bundle",
                "--key",
                "k",
                "--out",
                "b",
                "--json",
                "--home",
                folder.toString()));
    mirrors.forEach((name, address) -> arguments.addAll(List.of("--mirror", name + "=" + address)));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    assertThat(
            Main.run(
                arguments,
                Map.of(),
                folder,
                InputStream.nullInputStream(),
                out,
                OutputStream.nullOutputStream()))
        .as(out.toString(UTF_8))
        .isEqualTo(status);
    key = Json.MAPPER.readTree(out.toByteArray()).path("key").asString("");
    return Files.readAllBytes(folder.resolve("b"));
  }

  private void trust() {
    changes.apply(admin, new ThreatChange(Mode.BUNDLES, null, null, List.of(key), null));
  }

  /** In two parts. */
  private void send(byte[] bundle) {
    UUID upload = UUID.randomUUID();
    for (int part = 0; part < 2; part++) {
      get(Imports.class)
          .add(
              admin,
              new BundlePart(
                  upload,
                  part,
                  Base64.getEncoder()
                      .encodeToString(
                          Arrays.copyOfRange(
                              bundle, part * bundle.length / 2, (part + 1) * bundle.length / 2))));
    }
    get(Imports.class).finish(admin, upload);
  }

  private Snapshot snapshot(byte[] bundle, Feed feed) {
    return Bundle.read(new ByteArrayInputStream(bundle), List.of(VerifierKey.parse(key)))
        .of(feed)
        .orElseThrow()
        .snapshot();
  }

  private static byte[] edited(byte[] bundle, String file, UnaryOperator<byte[]> edit)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(bundle));
        ZipOutputStream out = new ZipOutputStream(bytes)) {
      out.setLevel(1);
      for (ZipEntry entry; (entry = in.getNextEntry()) != null; ) {
        out.putNextEntry(new ZipEntry(entry.getName()));
        out.write(entry.getName().equals(file) ? edit.apply(in.readAllBytes()) : in.readAllBytes());
      }
    }
    return bytes.toByteArray();
  }

  private ThreatView view() {
    return get(ThreatViews.class).of(admin);
  }
}
