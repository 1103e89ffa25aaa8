package org.countersign.core.imports;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What an import did, or in a dry run would do.
 *
 * @param id set if something was imported
 * @param problems with any of these, nothing is imported
 * @param differences of the team file
 * @param widens those of them that need approval
 * @param waitingRequest set if the team file stays as it is until that request is approved
 */
public record ImportReport(
    Tool tool,
    boolean dryRun,
    @Nullable String id,
    List<Imported> imported,
    List<Skipped> skipped,
    List<String> problems,
    List<String> differences,
    List<String> widens,
    List<String> missingSecrets,
    @Nullable String waitingRequest) {
  /** An empty {@code key} stands for the whole file. {@code as} names what it has become. */
  public record Imported(String file, String key, List<String> as) {}

  public record Skipped(String file, String key, String reason) {}

  public Map<String, List<Item>> skippedByReason() {
    return skipped.stream()
        .collect(
            Collectors.groupingBy(
                Skipped::reason,
                LinkedHashMap::new,
                Collectors.mapping(
                    each -> new Item(each.file(), each.key()), Collectors.toList())));
  }
}
