package org.countersign.cli.threat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which feeds are fetched, and from where. */
final class SourceOptions {
  @Option(
      names = "--mirror",
      paramLabel = "NAME=URL",
      description =
          "Fetch kev, osv, epss, nvd, cve or owasp from here, or release dates for registry-maven, -npm, -pypi, -go or -cargo. An empty URL takes it away.")
  private Map<String, String> mirrors = new HashMap<>();

  @Option(
      names = "--without",
      paramLabel = "FEEDS",
      description = "Leave out epss, nvd, cve or owasp-llm, with commas between; or none.")
  private @Nullable String without;

  ThreatChange change(ThreatSettings.@Nullable Mode mode) {
    return new ThreatChange(mode, without == null ? null : feeds(without), mirrors, null, null);
  }

  private static List<Feed> feeds(String typed) {
    return Stream.of(typed.split(",", -1))
        .map(String::strip)
        .filter(word -> !word.isEmpty() && !word.equals("none"))
        .map(word ->
            Named.parse(Feed.class, word)
                .orElseThrow(() ->
                    Refusal.badInput(
                        "usage",
                        "%s is not a feed.".formatted(Printable.quoted(word)),
                        "Name epss, nvd, cve or owasp-llm.")))
        .toList();
  }
}
