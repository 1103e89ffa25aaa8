package org.countersign.core.threat;

import java.io.InputStream;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Named;
import tools.jackson.databind.JsonNode;

/** One record of the OSV schema. */
record OsvRecord(String id, Instant modified, JsonNode json) {
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._:-]{0,99}");
  private static final Set<String> MEMBERS =
      Set.of(
          "id",
          "modified",
          "published",
          "withdrawn",
          "aliases",
          "summary",
          "details",
          "severity",
          "type",
          "score",
          "database_specific",
          "informational",
          "affected",
          "package",
          "ecosystem",
          "name",
          "versions",
          "ranges",
          "events",
          "introduced",
          "fixed",
          "last_affected",
          "limit");

  static OsvRecord read(InputStream in) {
    JsonNode json = Documents.json(in, MEMBERS);
    String id = Documents.text(json, "id");
    Documents.require(isId(id), "an id");
    return new OsvRecord(id, Documents.time(Documents.text(json, "modified")), json);
  }

  static boolean isId(String text) {
    return ID.matcher(text).matches();
  }

  /** A record may name a package several times, and packages of other ecosystems. */
  Map<String, Facts> byPackage(Ecosystem ecosystem) {
    return json.hasNonNull("withdrawn")
        ? Map.of()
        : json.path("affected")
            .valueStream()
            .filter(affected ->
                Documents.text(affected.path("package"), "ecosystem")
                    .split(":", 2)[0]
                    .equals(ecosystem.osvName()))
            .filter(affected -> !isOnlyUnmaintained(affected))
            .collect(
                Collectors.groupingBy(
                    affected ->
                        ecosystem.normalise(Documents.text(affected.path("package"), "name")),
                    Collectors.collectingAndThen(Collectors.toList(), this::facts)));
  }

  /** RustSec files these like vulnerabilities of every version, though they name none. */
  private static boolean isOnlyUnmaintained(JsonNode affected) {
    return Documents.text(affected.path("database_specific"), "informational")
        .equals("unmaintained");
  }

  private Facts facts(List<JsonNode> affected) {
    String summary = Documents.text(json, "summary");
    String published = Documents.text(json, "published");
    String label = Documents.text(json.path("database_specific"), "severity");
    return new Facts(
        summary.isBlank() ? Documents.text(json, "details") : summary,
        texts(json.path("aliases")).toList(),
        affected.stream()
            .flatMap(one -> one.path("ranges").valueStream())
            .flatMap(range -> range(range).stream())
            .toList(),
        affected.stream().flatMap(one -> texts(one.path("versions"))).toList(),
        Named.parse(Advisory.Severity.class, label.equalsIgnoreCase("moderate") ? "medium" : label)
            .filter(known -> known != Advisory.Severity.UNKNOWN)
            .orElse(null),
        Stream.concat(Stream.of(json), affected.stream())
            .flatMap(rated -> rated.path("severity").valueStream())
            .flatMap(rating -> Cvss.baseScore(Documents.text(rating, "score")).stream())
            .max(Comparator.naturalOrder())
            .orElse(null),
        null,
        published.isEmpty() ? null : Documents.time(published));
  }

  private static Optional<Advisory.Range> range(JsonNode range) {
    List<Advisory.Event> events =
        range
            .path("events")
            .valueStream()
            .flatMap(event -> event.properties().stream())
            .flatMap(event ->
                Named.parse(Advisory.Event.Kind.class, event.getKey().replace('_', '-')).stream()
                    .map(kind -> new Advisory.Event(kind, event.getValue().stringValue(""))))
            .toList();
    return Named.parse(Advisory.Range.Type.class, Documents.text(range, "type"))
        .map(type -> new Advisory.Range(type, events));
  }

  private static Stream<String> texts(JsonNode list) {
    return list.valueStream().map(item -> item.stringValue(""));
  }
}
