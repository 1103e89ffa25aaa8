package org.countersign.core.threat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins OSV's rows with what the other feeds say of the same CVE. */
public final class Advisories {
  /** A feed's rows for these keys. None if its snapshot is not to be used. */
  @FunctionalInterface
  public interface Rows {
    List<Row> of(Feed feed, Set<String> keys);
  }

  private final Map<Feed, Map<String, Facts>> byCve = new EnumMap<>(Feed.class);

  private Advisories(Rows rows, Set<String> cves) {
    for (Feed feed : List.of(Feed.KEV, Feed.EPSS, Feed.NVD, Feed.CVE)) {
      Map<String, Facts> known = new HashMap<>();
      rows.of(feed, cves).forEach(row -> known.put(row.key(), row.facts()));
      byCve.put(feed, known);
    }
  }

  /** The worst come first. */
  public static List<Advisory> of(Collection<PackageName> packages, Rows rows) {
    List<Found> found = new ArrayList<>();
    packages.stream()
        .collect(
            Collectors.groupingBy(
                PackageName::ecosystem, Collectors.mapping(PackageName::name, Collectors.toSet())))
        .forEach((ecosystem, names) ->
            rows.of(Feed.of(ecosystem), names)
                .forEach(row ->
                    found.add(new Found(new PackageName(ecosystem, row.key()), row, row.facts()))));
    Advisories others =
        new Advisories(rows, found.stream().flatMap(Found::cves).collect(Collectors.toSet()));
    return found.stream()
        .map(others::joined)
        .sorted(
            Comparator.comparing(Advisory::malicious)
                .thenComparing(Advisory::exploited)
                .thenComparing(Advisory::severity)
                .reversed()
                .thenComparing(Advisory::id)
                .thenComparing(advisory -> advisory.affects().name()))
        .toList();
  }

  private record Found(PackageName affects, Row row, Facts facts) {
    List<String> aliases() {
      return Objects.requireNonNullElse(facts.aliases(), List.of());
    }

    Stream<String> names() {
      return Stream.concat(Stream.of(row.id()), aliases().stream());
    }

    Stream<String> cves() {
      return names().filter(name -> name.startsWith("CVE-"));
    }
  }

  private Advisory joined(Found found) {
    Facts own = found.facts();
    boolean malicious = found.names().anyMatch(name -> name.startsWith("MAL-"));
    Double score =
        Optional.ofNullable(own.score())
            .or(() -> highest(found, Feed.NVD, Facts::score))
            .or(() -> highest(found, Feed.CVE, Facts::score))
            .orElse(null);
    Advisory.Severity byScore =
        score == null ? Advisory.Severity.UNKNOWN : Advisory.Severity.of(score);
    return new Advisory(
        found.row().id(),
        found.aliases(),
        found.affects(),
        Objects.requireNonNullElse(own.summary(), ""),
        Objects.requireNonNullElse(own.ranges(), List.of()),
        Objects.requireNonNullElse(own.versions(), List.of()),
        malicious
            ? Advisory.Severity.CRITICAL
            : Objects.requireNonNullElse(own.severity(), byScore),
        score,
        malicious,
        said(found, Feed.KEV).findAny().isPresent(),
        highest(found, Feed.EPSS, Facts::epss).orElse(null),
        own.published(),
        Instant.ofEpochSecond(found.row().seen()));
  }

  private Optional<Double> highest(
      Found found, Feed feed, Function<Facts, @Nullable Double> figure) {
    return said(found, feed)
        .flatMap(facts -> Stream.ofNullable(figure.apply(facts)))
        .max(Comparator.naturalOrder());
  }

  private Stream<Facts> said(Found found, Feed feed) {
    Map<String, Facts> known = byCve.getOrDefault(feed, Map.of());
    return found.cves().flatMap(cve -> Stream.ofNullable(known.get(cve)));
  }
}
