package org.countersign.app.threat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.app.threat.FeedServer.CVE;
import static org.countersign.app.threat.FeedServer.CVE_LOG;
import static org.countersign.app.threat.FeedServer.EPSS;
import static org.countersign.app.threat.FeedServer.KEV;
import static org.countersign.app.threat.FeedServer.NPM;
import static org.countersign.app.threat.FeedServer.NPM_CHANGES;
import static org.countersign.app.threat.FeedServer.NVD;
import static org.countersign.app.threat.FeedServer.cve;
import static org.countersign.app.threat.FeedServer.delta;
import static org.countersign.app.threat.FeedServer.epss;
import static org.countersign.app.threat.FeedServer.gzip;
import static org.countersign.app.threat.FeedServer.kev;
import static org.countersign.app.threat.FeedServer.nvd;
import static org.countersign.app.threat.FeedServer.nvdPage;
import static org.countersign.app.threat.FeedServer.ok;
import static org.countersign.app.threat.FeedServer.status;
import static org.countersign.app.threat.FeedServer.zip;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.threat.Advisory;
import org.countersign.core.threat.Facts;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.FeedFetch;
import org.countersign.core.threat.Fetcher;
import org.countersign.core.threat.Harvest;
import org.countersign.core.threat.PackedSnapshot;
import org.countersign.core.threat.Row;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReadersTest {
  @AutoClose private final FeedServer server = new FeedServer();
  private final Hurried transport = new Hurried();
  private final Map<Feed, PackedSnapshot> kept = new EnumMap<>(Feed.class);

  ReadersTest() throws IOException {}

  @ParameterizedTest
  @EnumSource(names = {"KEV", "EPSS", "NVD", "CVE", "OSV_NPM", "OWASP_LLM"})
  void anEmptyCutOrForeignReplyIsRefused(Feed feed) throws IOException {
    assertThat(read(feed)).isNotEmpty();
    for (String path :
        server.asked.stream().map(url -> URI.create(url).getPath()).limit(2).toList()) {
      byte[] whole =
          transport
              .fetcher(server.url(""))
              .get(
                  server.url(path),
                  new Fetcher.Limits(1 << 20, Duration.ofMinutes(1)),
                  InputStream::readAllBytes);
      // Markdown has no end of its own, so there only HTTP shows a late cut.
      int late = feed == Feed.OWASP_LLM ? 30 : whole.length - 1;
      for (byte[] reply :
          List.of(
              new byte[0],
              Arrays.copyOf(whole, late / 2),
              Arrays.copyOf(whole, late),
              "<html>Sign in</html>".getBytes(UTF_8),
              "{}".getBytes(UTF_8))) {
        server.serve(path, reply);
        kept.clear();
        assertThatThrownBy(() -> read(feed), "%s with %d bytes", path, reply.length)
            .isInstanceOf(Refusal.class);
      }
      server.serve(path, whole);
    }
  }

  @Test
  void aWellFormedReplyWithoutRecordsIsRefused() throws IOException {
    server.serve(KEV, kev(server.earlier));
    server.serve(EPSS, gzip(epss(server.earlier)));
    server.serve(NVD, nvdPage(0, 0));
    server.serve(CVE_LOG, "[]");
    server.serve(NPM, zip(List.of()));
    for (Feed feed : List.of(Feed.KEV, Feed.EPSS, Feed.NVD, Feed.CVE, Feed.OSV_NPM)) {
      refuses("feed-empty", () -> read(feed));
    }
  }

  @Test
  void kevMustHoldWhatItCountsAndNotGoBack() {
    assertThat(read(Feed.KEV).get(CVE + " " + CVE).summary()).isEqualTo("Pad runs code");
    assertThat(kept.get(Feed.KEV).snapshot().records()).isEqualTo(1);

    server.serve(KEV, kev(server.earlier, CVE).replace("\"count\": 1", "\"count\": 2"));
    refuses("feed-malformed", () -> read(Feed.KEV));
    server.serve(KEV, kev(server.earlier.minusSeconds(1), CVE));
    refuses("feed-outdated", () -> read(Feed.KEV));
  }

  @Test
  void epssIsReadBehindItsRedirectAndAnOldDayIsRefused() throws IOException {
    server.inTurn(EPSS, status(302, "Location", "epss_scores-2026-01-02.csv.gz"));
    String dated = "/epss/epss_scores-2026-01-02.csv.gz";
    server.inTurn(
        dated, ok(gzip(epss(server.earlier) + CVE + ",4e-05,0.1\n"), "Content-Encoding", "gzip"));
    assertThat(read(Feed.EPSS).get(CVE + " " + CVE).epss()).isEqualTo(0.00004);

    server.serve(dated, gzip(epss(server.earlier) + CVE + ",NaN,0.1\n"));
    refuses("feed-malformed", () -> read(Feed.EPSS));
    kept.clear();
    server.serve(dated, gzip(epss(server.earlier.minus(Duration.ofDays(8))) + CVE + ",0.5,0.1\n"));
    refuses("feed-outdated", () -> read(Feed.EPSS));
  }

  @Test
  void nvdIsPagedWithinItsRateLimitAndThenAskedForChanges() {
    server.inTurn(
        NVD,
        ok(
            nvdPage(
                0,
                3,
                nvd("CVE-2026-0001", "Analyzed", 7.5),
                nvd("CVE-2026-0002", "Modified", 4.0))),
        status(403),
        ok(nvdPage(2, 3, nvd("CVE-2026-0003", "Analyzed", 9.8))));
    assertThat(read(Feed.NVD).values()).extracting(Facts::score).containsExactly(7.5, 4.0, 9.8);
    assertThat(server.asked)
        .extracting(url -> url.replaceAll(".*startIndex=", ""))
        .containsExactly("0", "2", "2");
    assertThat(transport.pauses).containsExactly(Duration.ofSeconds(6), Duration.ofSeconds(6));

    server.serve(
        NVD,
        nvdPage(
            0, 2, nvd("CVE-2026-0001", "Rejected", 7.5), nvd("CVE-2026-0002", "Analyzed", 6.1)));
    assertThat(read(Feed.NVD).values()).extracting(Facts::score).containsExactly(6.1, 9.8);
    assertThat(server.asked.getLast())
        .containsPattern("&lastModStartDate=[0-9T:.-]{23}Z&lastModEndDate=[0-9T:.-]{23}Z$");

    server.serve(NVD, nvdPage(0, 0));
    assertThat(read(Feed.NVD)).hasSize(2);
    transport.pause(Duration.ofDays(121));
    server.serve(NVD, nvdPage(0, 1, nvd(CVE, "Analyzed", 1.0)));
    assertThat(read(Feed.NVD)).hasSize(1);
  }

  @Test
  void nvdsPagesMustFollowEachOther() {
    String record = nvd(CVE, "Analyzed", 7.5);
    for (String second :
        List.of(nvdPage(1, 3), nvdPage(0, 3, record, record), nvdPage(1, 2, record))) {
      server.inTurn(NVD, ok(nvdPage(0, 3, record)), ok(second));
      refuses("feed-malformed", () -> read(Feed.NVD));
    }
  }

  @Test
  void cveRecordsAreFetchedOnlyForNewChanges() {
    assertThat(read(Feed.CVE).values()).extracting(Facts::score).containsExactly(8.7);

    String path = "/cve/cves/2026/1xxx/" + CVE + ".json";
    server.serve(path, cve(CVE, "PUBLISHED"));
    server.serve(
        CVE_LOG,
        "[%s, %s]"
            .formatted(
                delta(server.earlier.plusSeconds(1), CVE),
                delta(server.earlier, "CVE-2026-12345")));
    server.asked.clear();
    assertThat(read(Feed.CVE)).hasSize(2);
    assertThat(server.asked).containsExactly(CVE_LOG, path);

    server.serve(path, cve(CVE, "REJECTED"));
    server.serve(CVE_LOG, "[%s]".formatted(delta(server.earlier.plusSeconds(2), CVE)));
    assertThat(read(Feed.CVE)).containsOnlyKeys("CVE-2026-12345 CVE-2026-12345");
  }

  @Test
  void anOsvRecordIsKeptForEachOfItsPackages() throws IOException {
    server.serve(
        "/osv/PyPI/all.zip",
        zip(
            List.of(
                server.osv("OSV-2", "PyPI", "gone", "\"withdrawn\": \"2026-02-01T00:00:00Z\""),
                """
                {"id": "GHSA-1", "modified": "2026-01-02T03:04:05.123456789Z", "summary": "A <b>bold</b>\\nflaw", "aliases": ["CVE-2026-1001", "two words"],
                 "severity": [{"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N"}], "database_specific": {"severity": "MODERATE"},
                 "affected": [
                  {"package": {"ecosystem": "PyPI", "name": "Some_Name"}, "versions": ["1.0"],
                   "ranges": [{"type": "GIT", "repo": "r", "events": [{"introduced": "abc"}]}]},
                  {"package": {"ecosystem": "PyPI", "name": "some.name"},
                   "ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "2.0"}, {"last_affected": "2.5"}]}]},
                  {"package": {"ecosystem": "npm", "name": "other"}}]}\
                """)));

    assertThat(read(Feed.OSV_PYPI))
        .containsExactly(
            Map.entry(
                "some-name GHSA-1",
                new Facts(
                    "A bold flaw",
                    List.of(CVE),
                    List.of(
                        new Advisory.Range(
                            Advisory.Range.Type.ECOSYSTEM,
                            List.of(
                                new Advisory.Event(Advisory.Event.Kind.INTRODUCED, "2.0"),
                                new Advisory.Event(Advisory.Event.Kind.LAST_AFFECTED, "2.5")))),
                    List.of("1.0"),
                    Advisory.Severity.MEDIUM,
                    6.1,
                    null,
                    null)));
  }

  @Test
  void osvIsUpdatedByItsListOfChangesAndWholeWhenThatIsInDoubt() throws IOException {
    server.serve(
        NPM,
        zip(
            Stream.of("a", "b", "c")
                .map(name -> server.osv("OSV-" + name, "npm", name, ""))
                .toList()));
    read(Feed.OSV_NPM);
    String changes = "%1$s,OSV-a\n%1$s,OSV-b\n".formatted(server.earlier);
    server.serve(NPM_CHANGES, changes + "2020-01-01T00:00:00Z,OSV-c\n");
    server.serve("/osv/npm/OSV-a.json", server.osv("OSV-a", "npm", "moved", ""));
    server.serve(
        "/osv/npm/OSV-b.json",
        server.osv("OSV-b", "npm", "b", "\"withdrawn\": \"2026-02-01T00:00:00Z\""));
    server.asked.clear();

    assertThat(read(Feed.OSV_NPM)).containsOnlyKeys("moved OSV-a", "c OSV-c");
    assertThat(server.asked).doesNotContain(NPM);

    transport.pause(Duration.ofDays(8));
    assertThat(read(Feed.OSV_NPM)).hasSize(3);
    for (String doubtful :
        List.of("", changes, server.earlier + ",OSV-missing\n2020-01-01T00:00:00Z,OSV-c\n")) {
      server.serve(NPM_CHANGES, doubtful);
      server.asked.clear();
      assertThat(read(Feed.OSV_NPM)).hasSize(3);
      assertThat(server.asked).contains(NPM);
    }
    server.serve(NPM_CHANGES, server.earlier + ",../../kev/x\n");
    refuses("feed-malformed", () -> read(Feed.OSV_NPM));
  }

  @Test
  void aListOfChangesThatLagsBehindTheArchiveIsNotBelieved() throws IOException {
    read(Feed.OSV_NPM);
    server.serve(NPM_CHANGES, "2020-01-01T00:00:00Z,OSV-1\n");
    server.serve(NPM, zip(List.of(server.osv("OSV-2", "npm", "new", ""))));

    assertThat(read(Feed.OSV_NPM)).containsOnlyKeys("new OSV-2");
  }

  @Test
  void anArchiveThatGoesBackIsRefused() throws IOException {
    read(Feed.OSV_NPM);
    String record = server.osv("OSV-0", "npm", "pad", "");
    String newest = server.earlier.toString();

    server.serve(
        NPM,
        zip(List.of(record.replace(newest, server.earlier.minus(Duration.ofDays(3)).toString()))));
    refuses("feed-outdated", () -> read(Feed.OSV_NPM));
    server.serve(
        NPM,
        zip(List.of(record.replace(newest, server.earlier.minus(Duration.ofDays(1)).toString()))));
    assertThat(read(Feed.OSV_NPM)).containsOnlyKeys("pad OSV-0");
  }

  @Test
  void anUnmaintainedCrateHasNoAdvisoryButAnUnsoundOneHas() throws IOException {
    server.serve(
        "/osv/crates.io/all.zip",
        zip(
            Stream.of("\"unmaintained\"", "\"unsound\"", "null")
                .map(kind ->
                    server
                        .osv("OSV-1", "crates.io", kind.replace("\"", ""), "")
                        .replace(
                            "\"ranges\"",
                            "\"database_specific\": {\"informational\": %s}, \"ranges\""
                                .formatted(kind)))
                .toList()));

    assertThat(read(Feed.OSV_CARGO)).containsOnlyKeys("unsound OSV-1", "null OSV-1");
  }

  @Test
  void anArchiveThatIsCutBetweenFilesOrUnpacksToTooMuchIsRefused() throws IOException {
    String record = server.osv("OSV-1", "npm", "pad", "");
    byte[] two = zip(List.of(record, record));
    server.serve(
        NPM, Arrays.copyOf(two, new String(two, StandardCharsets.ISO_8859_1).indexOf("PK\3\4", 1)));
    refuses("feed-malformed", () -> read(Feed.OSV_NPM));

    server.serve(NPM, zip(List.of(record + " ".repeat(16 << 20))));
    refuses("feed-too-large", () -> read(Feed.OSV_NPM));
  }

  @Test
  void owaspGivesTenTitlesWithTheirFirstParagraph() {
    assertThat(read(Feed.OWASP_LLM))
        .hasSize(10)
        .extractingByKey("* LLM03")
        .extracting(Facts::summary)
        .isEqualTo("SupplyChain. A risk.");
  }

  /** By key and id. It builds on the last call's snapshot. */
  private Map<String, Facts> read(Feed feed) {
    String address = server.mirrors().get(feed.source().word());
    PackedSnapshot before = kept.get(feed);
    kept.put(
        feed,
        PackedSnapshot.of(
            new FeedFetch(
                feed,
                transport.fetcher(address),
                address,
                before == null ? null : before.snapshot(),
                transport.now(),
                _ -> {}),
            before));
    Harvest harvest = kept.get(feed).harvest();
    Map<String, Facts> rows = new TreeMap<>();
    for (int shard = 0; shard < Row.SHARDS; shard++) {
      harvest.lines(shard, List.of(), Instant.EPOCH).stream()
          .map(Row::parse)
          .forEach(row -> rows.put(row.key() + " " + row.id(), row.facts()));
    }
    return rows;
  }
}
