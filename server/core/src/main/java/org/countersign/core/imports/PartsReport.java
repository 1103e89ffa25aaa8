package org.countersign.core.imports;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The report of an export that is imported in parts. It counts where a list would have no end. */
public final class PartsReport {
  private static final int MOST_LISTED = 100;

  private final String file;
  private final ImportReport first;
  private final List<ImportReport.Imported> imported;
  private final List<ImportReport.Skipped> skipped;
  private final Map<List<String>, Integer> taken = new LinkedHashMap<>();
  private final Map<String, Integer> reasons = new LinkedHashMap<>();
  private @Nullable String id;

  public PartsReport(String file, ImportReport first) {
    this.file = Item.whole(file).screened().file();
    this.first = first;
    imported = new ArrayList<>(first.imported());
    skipped = new ArrayList<>(first.skipped());
    id = first.id();
  }

  public void add(ImportReport part) {
    id = id == null ? part.id() : id;
    part.imported().stream()
        .filter(each -> taken.merge(each.as(), 1, Integer::sum) <= MOST_LISTED)
        .forEachOrdered(imported::add);
    part.skipped().stream()
        .filter(each -> reasons.merge(each.reason(), 1, Integer::sum) <= MOST_LISTED)
        .forEachOrdered(skipped::add);
  }

  /** Its id is that of the first part that added something. */
  public ImportReport report() {
    return new ImportReport(
        first.tool(),
        first.dryRun(),
        id,
        withRest(imported, taken, (as, key) -> new ImportReport.Imported(file, key, as)),
        withRest(skipped, reasons, (reason, key) -> new ImportReport.Skipped(file, key, reason)),
        first.problems(),
        first.differences(),
        first.widens(),
        first.missingSecrets(),
        first.waitingRequest());
  }

  private static <K, T> List<T> withRest(
      List<T> listed, Map<K, Integer> counts, BiFunction<K, String, T> line) {
    List<T> all = new ArrayList<>(listed);
    counts.forEach((kind, count) -> {
      if (count > MOST_LISTED) {
        all.add(line.apply(kind, "+" + (count - MOST_LISTED)));
      }
    });
    return all;
  }
}
