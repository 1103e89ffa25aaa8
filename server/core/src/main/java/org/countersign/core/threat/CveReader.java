package org.countersign.core.threat;

import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The CVE List's log of changes and the records that it names, for the scores that NVD does not
 * have yet.
 */
final class CveReader {
  private static final Fetcher.Limits LOG = new Fetcher.Limits(128 << 20, Duration.ofMinutes(10));
  private static final Fetcher.Limits RECORD = new Fetcher.Limits(16 << 20, Duration.ofMinutes(5));
  private static final Set<String> LOG_MEMBERS = Set.of("fetchTime", "new", "updated", "cveId");
  private static final Set<String> RECORD_MEMBERS =
      Set.of(
          "cveMetadata",
          "cveId",
          "state",
          "containers",
          "cna",
          "adp",
          "metrics",
          "cvssV4_0",
          "cvssV3_1",
          "cvssV3_0",
          "baseScore");

  /** Each record is a request, and NVD has what is older or beyond this number. */
  private static final Duration FURTHEST = Duration.ofDays(2);

  private static final int MOST_RECORDS = 5000;

  private record Change(Instant time, List<String> ids) {}

  private CveReader() {}

  static Harvest read(FeedFetch fetch) {
    List<Change> log =
        fetch.fetcher().get(fetch.address() + "/cves/deltaLog.json", LOG, CveReader::log);
    if (log.isEmpty()) {
      throw fetch.empty();
    }
    Instant furthest = fetch.start().minus(FURTHEST);
    if (log.getFirst().time().isBefore(furthest)) {
      throw fetch.outdated(log.getFirst().time());
    }
    Instant since = fetch.cursor().filter(furthest::isBefore).orElse(furthest);
    Harvest harvest = fetch.harvest(fetch.cursor().isEmpty());
    fetch.dated(harvest, log.getFirst().time());
    log.stream()
        .filter(change -> change.time().isAfter(since))
        .flatMap(change -> change.ids().stream())
        .distinct()
        .limit(MOST_RECORDS)
        .forEach(id -> {
          harvest.replace(id);
          fetch
              .fetcher()
              .get(
                  fetch.address() + path(id),
                  RECORD,
                  in -> score(Documents.json(in, RECORD_MEMBERS), id))
              .ifPresent(score -> harvest.add(id, id, Facts.rated(score)));
        });
    return harvest;
  }

  /** The newest first. */
  private static List<Change> log(InputStream in) {
    JsonNode log = Documents.json(in, LOG_MEMBERS);
    Documents.require(log.isArray(), "a list");
    return log.valueStream()
        .map(change ->
            new Change(
                Documents.time(Documents.text(change, "fetchTime")),
                Stream.concat(
                        change.path("new").valueStream(), change.path("updated").valueStream())
                    .map(item -> Documents.cve(Documents.text(item, "cveId")))
                    .toList()))
        .sorted(Comparator.comparing(Change::time).reversed())
        .toList();
  }

  /** Made from the id, since the log's own links could lead anywhere. */
  private static String path(String id) {
    return "/cves/"
        + id.substring(4, 8)
        + "/"
        + id.substring(9, id.length() - 3)
        + "xxx/"
        + id
        + ".json";
  }

  private static Optional<Double> score(JsonNode record, String id) {
    JsonNode about = record.path("cveMetadata");
    Documents.require(Documents.text(about, "cveId").equals(id), "the record that was asked for");
    return Documents.text(about, "state").equals("PUBLISHED")
        ? Documents.score(record.path("containers").findValues("baseScore").stream())
        : Optional.empty();
  }
}
