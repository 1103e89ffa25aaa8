package org.countersign.core.dependency;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.authority.Check;
import org.countersign.core.text.Printable;
import org.countersign.core.threat.Advisory;
import org.countersign.core.threat.ThreatStanding;

/**
 * One check that a change's new dependencies fail.
 *
 * @param mendable whether a worker can do something about it
 */
public record Objection(Check check, boolean mendable, List<String> findings) {
  private static final int MOST_FINDINGS = 20;

  /** What a worker can mend comes first. A pinned version without an entry has no known date. */
  public static List<Objection> to(
      List<Dependency> added,
      ThreatStanding standing,
      List<Advisory> advisories,
      Map<Dependency, Release> releases,
      Instant now) {
    return Stream.of(
            exposed(Exposure.of(added, advisories)),
            unusable(standing),
            young(added, releases, now))
        .filter(objection -> !objection.findings.isEmpty())
        .sorted(Comparator.comparing(objection -> !objection.mendable))
        .toList();
  }

  /** An advisory's own words are left out, since the worker reads this. */
  private static Objection exposed(List<Exposure> exposures) {
    return of(Check.ADVISORY, true, exposures.stream().map(each -> harm(each) + " " + cure(each)));
  }

  private static String harm(Exposure exposure) {
    String label = exposure.dependency().label();
    String file = exposure.dependency().shownFile();
    Advisory advisory = exposure.advisory();
    String id = Printable.line(advisory.id());
    if (advisory.malicious()) {
      return "The dependency %s in %s is a malicious package (%s).".formatted(label, file, id);
    }
    return advisory.exploited()
        ? "The dependency %s in %s has a vulnerability that is being exploited (%s)."
            .formatted(label, file, id)
        : "The dependency %s in %s has a known vulnerability (%s).".formatted(label, file, id);
  }

  private static String cure(Exposure exposure) {
    return exposure.fixed() == null
        ? "No fixed version is known, so do without this one."
        : "It is fixed in version %s.".formatted(exposure.fixed());
  }

  private static Objection unusable(ThreatStanding standing) {
    return of(
        Check.THREAT_SNAPSHOT,
        false,
        standing instanceof ThreatStanding.Unusable(String why, String affected)
            ? Stream.of(why + " " + affected)
            : Stream.empty());
  }

  private static Objection young(
      List<Dependency> added, Map<Dependency, Release> releases, Instant now) {
    List<String> mendable = new ArrayList<>();
    Map<String, List<String>> unknown = new LinkedHashMap<>();
    Release unasked =
        new Release.Unknown(
            "The registry was not asked in time. A retry goes on where this stopped.");
    for (Dependency each : added.stream().filter(Dependency::pinned).toList()) {
      switch (releases.getOrDefault(each, unasked)) {
        case Release.Dated(Instant time) -> {
          if (time.plus(Release.COOLDOWN).isAfter(now)) {
            mendable.add(
                "The dependency %s in %s came out on %s, less than 14 days ago. Use a version from before %s."
                    .formatted(
                        each.label(),
                        each.shownFile(),
                        day(time),
                        day(now.minus(Release.COOLDOWN))));
          }
        }
        case Release.Absent _ ->
            mendable.add(
                "The registry has no release date for %s in %s. Check the name and the version."
                    .formatted(each.label(), each.shownFile()));
        case Release.Unknown(String why) ->
            unknown.computeIfAbsent(why, _ -> new ArrayList<>()).add(each.label());
      }
    }
    Stream<String> others =
        unknown.entrySet().stream()
            .map(group ->
                "The release date is unknown for: %s. %s"
                    .formatted(
                        Printable.clip(String.join(", ", group.getValue()), 300), group.getKey()));
    return of(Check.COOLDOWN, !mendable.isEmpty(), Stream.concat(mendable.stream(), others));
  }

  private static LocalDate day(Instant time) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC);
  }

  private static Objection of(Check check, boolean mendable, Stream<String> findings) {
    return new Objection(check, mendable, first(findings.distinct().toList()));
  }

  static List<String> first(List<String> sentences) {
    int more = sentences.size() - MOST_FINDINGS;
    return Stream.concat(
            sentences.stream().limit(MOST_FINDINGS),
            more > 0
                ? Stream.of("There are %d more findings of these kinds.".formatted(more))
                : Stream.empty())
        .toList();
  }
}
