package org.countersign.cli.threat;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.cli.invocation.Output;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.Snapshot;
import org.countersign.core.threat.ThreatSettings;
import org.countersign.core.threat.ThreatView;

/** Tells people where threat intelligence stands. */
final class ThreatReport {
  private ThreatReport() {}

  static void print(Output output, ThreatView view) {
    output.result(
        view,
        () -> {
          ThreatSettings settings = view.settings();
          output.line(
              switch (settings.mode()) {
                case OFF -> "Threat intelligence is off, so new dependencies are not checked.";
                case FETCH -> "Threat intelligence is on, and the server fetches the feeds.";
                case BUNDLES -> "Threat intelligence is on, and takes only imported bundles.";
              });
          ThreatView.TurnedOff off = view.turnedOff();
          if (off != null) {
            output.line(
                "%s turned it off at %s."
                    .formatted(off.by(), off.at().truncatedTo(ChronoUnit.SECONDS)));
          }
          if (!view.feeds().isEmpty()) {
            output.line("");
            output.table(
                List.of("FEED", "STATE", "AGE", "RECORDS", ""),
                view.feeds().stream().map(ThreatReport::row).toList(),
                "");
          }
          output.section("Checks are blocked", Stream.ofNullable(view.problem()).toList());
          output.section(
              "Last fetch failed",
              view.feeds().stream()
                  .filter(line -> line.failure() != null)
                  .map(line -> line.feed().word() + ": " + line.failure())
                  .toList());
          output.section("Mirrors", pairs(settings.mirrors()));
          output.section("Left out", settings.without().stream().map(Feed::word).toList());
          output.section("Trusted keys", settings.trustedKeys());
        });
  }

  static String progress(ThreatView view) {
    return view.feeds().stream()
        .filter(line -> line.fetched() != null)
        .map(line -> "%s: %d records".formatted(line.feed().word(), line.fetched()))
        .collect(Collectors.joining(", "));
  }

  private static List<String> row(ThreatView.FeedLine line) {
    Snapshot snapshot = line.snapshot();
    Duration age = snapshot == null ? null : Duration.between(snapshot.time(), Instant.now());
    return List.of(
        line.feed().word(),
        line.state().word(),
        age == null || age.isNegative()
            ? "-"
            : "%d h %d min".formatted(age.toHours(), age.toMinutesPart()),
        snapshot == null ? "-" : Long.toString(snapshot.records()),
        line.fetched() != null
            ? "fetching, %d so far".formatted(line.fetched())
            : line.busy() ? "waits for its turn" : "");
  }

  private static List<String> pairs(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(setting -> setting.getKey() + "=" + setting.getValue())
        .toList();
  }
}
