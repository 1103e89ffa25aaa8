package org.countersign.core.threat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.text.Printable;

/** The part of the snapshots that a bot is given. It is data, and must be framed as such. */
public final class Extract {
  private static final String CUT = "(More is left out.)\n";
  private static final int MOST_VERSIONS = 12;

  private Extract() {}

  /** Whole lines, of at most so many characters in all. What bears on the change comes first. */
  public static String of(
      ThreatStanding standing,
      List<Advisory> advisories,
      List<Row> risks,
      List<Row> exploited,
      int most) {
    List<String> lines = new ArrayList<>();
    lines.add(
        switch (standing) {
          case ThreatStanding.Off _ -> "Threat intelligence is off, so there is no snapshot.";
          case ThreatStanding.Fresh fresh ->
              "Threat snapshot %s of %s.".formatted(fresh.digest(), fresh.time());
          case ThreatStanding.Unusable unusable -> unusable.why() + " " + unusable.affected();
        });
    section(
        lines,
        "Advisories of these packages, for any version:",
        advisories.stream().map(Extract::line));
    section(
        lines,
        "OWASP's risks to applications of language models:",
        risks.stream().sorted(Comparator.comparing(Row::id)).map(Extract::line));
    section(
        lines,
        "Newest known exploited vulnerabilities:",
        exploited.stream()
            .sorted(
                Comparator.comparing((Row row) ->
                        Objects.requireNonNullElse(row.facts().published(), Instant.EPOCH))
                    .reversed())
            .map(Extract::line));
    StringBuilder text = new StringBuilder();
    for (String line : lines) {
      if (text.length() + line.length() + 1 + CUT.length() > most) {
        return Printable.clip(text + CUT, most);
      }
      text.append(line).append('\n');
    }
    return text.toString();
  }

  private static void section(List<String> lines, String heading, Stream<String> items) {
    List<String> listed = items.map(item -> "- " + item).toList();
    if (!listed.isEmpty()) {
      lines.add(heading);
      lines.addAll(listed);
    }
  }

  private static String line(Row row) {
    return row.id() + ": " + row.facts().summary();
  }

  private static String line(Advisory advisory) {
    List<String> versions =
        Stream.concat(
                advisory.ranges().stream()
                    .flatMap(range -> range.events().stream())
                    .map(event -> event.kind().word() + " " + event.version()),
                advisory.ranges().isEmpty() ? advisory.versions().stream() : Stream.<String>empty())
            .toList();
    return "%s, %s %s (%s), %s%s%s%s: %s"
        .formatted(
            advisory.id(),
            advisory.affects().ecosystem().title(),
            advisory.affects().name(),
            versions.stream()
                .limit(MOST_VERSIONS)
                .collect(
                    Collectors.joining(", ", "", versions.size() > MOST_VERSIONS ? ", …" : "")),
            advisory.severity().word(),
            advisory.malicious() ? ", malware" : "",
            advisory.exploited() ? ", exploited" : "",
            advisory.epss() == null ? "" : ", EPSS " + advisory.epss(),
            advisory.summary());
  }
}
