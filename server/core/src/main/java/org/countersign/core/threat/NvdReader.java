package org.countersign.core.threat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** NVD's CVE API 2.0, page by page, for the CVSS score of each CVE. */
final class NvdReader {
  private static final Fetcher.Limits LIMITS =
      new Fetcher.Limits(256 << 20, Duration.ofMinutes(10));
  private static final List<String> METRICS =
      List.of("cvssMetricV31", "cvssMetricV40", "cvssMetricV30", "cvssMetricV2");
  private static final Set<String> MEMBERS =
      Stream.concat(
              METRICS.stream(),
              Stream.of(
                  "startIndex",
                  "totalResults",
                  "vulnerabilities",
                  "cve",
                  "id",
                  "vulnStatus",
                  "metrics",
                  "cvssData",
                  "baseScore"))
          .collect(Collectors.toSet());
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final int PAGE = 2000;
  private static final int MOST_PAGES = 1000;

  /** The API takes no longer range of dates. */
  private static final Duration LONGEST_RANGE = Duration.ofDays(120);

  /** Without a key, it allows five requests in 30 seconds. */
  private static final Duration PAUSE = Duration.ofSeconds(6);

  private record Page(int end, int total) {}

  private NvdReader() {}

  static Harvest read(FeedFetch fetch) {
    Optional<Instant> since =
        fetch
            .cursor()
            .map(cursor -> cursor.minus(FeedFetch.OVERLAP))
            .filter(from -> from.isAfter(fetch.start().minus(LONGEST_RANGE)));
    String range =
        since
            .map(from ->
                "&lastModStartDate="
                    + DATE.format(from)
                    + "&lastModEndDate="
                    + DATE.format(fetch.start()))
            .orElse("");
    Harvest harvest = fetch.harvest(since.isEmpty());
    Fetcher fetcher = fetch.fetcher().limitedWith403();
    Page page = new Page(0, 0);
    for (int number = 1; ; number++) {
      Page last = page;
      boolean more = number < MOST_PAGES;
      page =
          fetcher.get(
              fetch.address()
                  + "/cves/2.0?resultsPerPage="
                  + PAGE
                  + "&startIndex="
                  + last.end()
                  + range,
              LIMITS,
              in -> {
                Page next = read(Documents.json(in, MEMBERS), last, harvest);
                Documents.require(more || next.end() >= next.total(), "fewer pages");
                return next;
              });
      if (page.end() >= page.total()) {
        harvest.reach(fetch.start());
        return harvest;
      }
      fetcher.pause(PAUSE);
    }
  }

  private static Page read(JsonNode page, Page last, Harvest harvest) {
    JsonNode records = page.path("vulnerabilities");
    int total = page.path("totalResults").asInt(-1);
    // A record that leaves the range between two pages would move another past us.
    Documents.require(
        records.isArray()
            && page.path("startIndex").asInt(-1) == last.end()
            && total >= last.total()
            && (!records.isEmpty() || total == 0),
        "the next page of the same list");
    for (JsonNode record : records) {
      JsonNode cve = record.path("cve");
      String id = Documents.cve(Documents.text(cve, "id"));
      harvest.replace(id);
      if (!Documents.text(cve, "vulnStatus").equals("Rejected")) {
        METRICS.stream()
            .flatMap(version ->
                Documents.score(
                    cve.path("metrics")
                        .path(version)
                        .valueStream()
                        .map(metric -> metric.at("/cvssData/baseScore")))
                    .stream())
            .findFirst()
            .ifPresent(score -> harvest.add(id, id, Facts.rated(score)));
      }
    }
    return new Page(last.end() + records.size(), total);
  }
}
