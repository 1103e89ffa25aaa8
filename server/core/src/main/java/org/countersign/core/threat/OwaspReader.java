package org.countersign.core.threat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * OWASP's Top 10 for LLM applications of 2025. It has no format for programs, only a Markdown file
 * for each risk.
 */
final class OwaspReader {
  private static final Fetcher.Limits LIMITS = new Fetcher.Limits(1 << 20, Duration.ofMinutes(5));
  private static final List<String> FILES =
      List.of(
          "LLM01_PromptInjection",
          "LLM02_SensitiveInformationDisclosure",
          "LLM03_SupplyChain",
          "LLM04_DataModelPoisoning",
          "LLM05_ImproperOutputHandling",
          "LLM06_ExcessiveAgency",
          "LLM07_SystemPromptLeakage",
          "LLM08_VectorAndEmbeddingWeaknesses",
          "LLM09_Misinformation",
          "LLM10_UnboundedConsumption");
  private static final Pattern TITLE = Pattern.compile("#+ *(LLM[0-9]{2})(?:: ?[0-9]{4}|:)? +(.+)");

  private OwaspReader() {}

  static Harvest read(FeedFetch fetch) {
    Harvest harvest = fetch.harvest(true);
    for (String file : FILES) {
      String id = file.substring(0, file.indexOf('_'));
      String summary =
          fetch
              .fetcher()
              .get(
                  fetch.address() + "/2_0_vulns/" + file + ".md",
                  LIMITS,
                  in -> summary(new String(in.readAllBytes(), UTF_8), id));
      harvest.add(Row.LIST, id, Facts.told(summary, null));
    }
    return harvest;
  }

  /** Its title, and the first paragraph below it. */
  private static String summary(String markdown, String id) {
    List<String> lines =
        markdown
            .replace("\uFEFF", "")
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .toList();
    Matcher title = TITLE.matcher(lines.isEmpty() ? "" : lines.getFirst());
    String paragraph = lines.stream().filter(line -> !line.startsWith("#")).findFirst().orElse("");
    Documents.require(
        title.matches() && title.group(1).equals(id) && !paragraph.isEmpty(),
        "a title and a description");
    return title.group(2) + ". " + paragraph;
  }
}
