package org.countersign.core.threat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * CISA's catalog of known exploited vulnerabilities: one JSON document that counts its own entries.
 */
final class KevReader {
  private static final Fetcher.Limits LIMITS = new Fetcher.Limits(32 << 20, Duration.ofMinutes(5));
  private static final Set<String> MEMBERS =
      Set.of("dateReleased", "count", "vulnerabilities", "cveID", "vulnerabilityName", "dateAdded");
  private static final int NEWEST = 10;

  private record Entry(String cve, String name, Instant added) {}

  private KevReader() {}

  static Harvest read(FeedFetch fetch) {
    return fetch
        .fetcher()
        .get(
            fetch.address() + "/known_exploited_vulnerabilities.json",
            LIMITS,
            in -> {
              JsonNode catalog = Documents.json(in, MEMBERS);
              List<Entry> entries =
                  catalog
                      .path("vulnerabilities")
                      .valueStream()
                      .map(KevReader::entry)
                      .sorted(Comparator.comparing(Entry::added).reversed())
                      .toList();
              Documents.require(
                  catalog.path("count").asInt(-1) == entries.size(),
                  "as many entries as are counted");
              Harvest harvest = fetch.harvest(true);
              fetch.dated(harvest, Documents.time(Documents.text(catalog, "dateReleased")));
              entries.forEach(entry ->
                  harvest.add(entry.cve(), entry.cve(), Facts.told(entry.name(), entry.added())));
              entries.stream()
                  .limit(NEWEST)
                  .forEach(entry ->
                      harvest.add(Row.LIST, entry.cve(), Facts.told(entry.name(), entry.added())));
              return harvest;
            });
  }

  private static Entry entry(JsonNode entry) {
    return new Entry(
        Documents.cve(Documents.text(entry, "cveID").strip()),
        Documents.text(entry, "vulnerabilityName"),
        LocalDate.parse(Documents.text(entry, "dateAdded"))
            .atStartOfDay(ZoneOffset.UTC)
            .toInstant());
  }
}
