package org.countersign.cli.imports;

import java.util.stream.Collectors;
import org.countersign.cli.invocation.Output;
import org.countersign.core.imports.ImportReport;
import org.countersign.core.imports.ImportView;
import org.countersign.core.imports.Item;
import org.countersign.core.text.Printable;

/** An import's report and history, for a terminal. */
final class ImportLines {
  private ImportLines() {}

  /** The verdict comes last, since the lists are long. */
  static void print(Output output, ImportReport report) {
    output.section(
        report.id() == null ? "Would be imported" : "Imported",
        report.imported().stream()
            .map(each -> new Item(each.file(), each.key()) + " -> " + String.join(", ", each.as()))
            .toList());
    output.section(
        "Skipped",
        report.skippedByReason().entrySet().stream()
            .map(each ->
                each.getKey()
                    + "\n  "
                    + each.getValue().stream()
                        .map(item -> Printable.line(item.toString()))
                        .collect(Collectors.joining("\n  ")))
            .toList());
    output.section("Differences in the team file", report.differences());
    if (report.dryRun() || report.waitingRequest() != null) {
      output.section("Of these, an approver must say yes to", report.widens());
    }
    output.section("Secrets that have no value yet", report.missingSecrets());
    output.section("Problems", report.problems());
    output.line("");
    output.line(verdict(report));
  }

  static void print(Output output, ImportView view) {
    output.line(
        "%s, from %s, by %s."
            .formatted(view.made().id(), view.made().tool().word(), view.made().by()));
    output.section(
        "Made",
        view.items().stream()
            .filter(each -> each.became() != null)
            .map(each -> "%s %s, of %s".formatted(each.what(), each.became(), each.from()))
            .toList());
    output.section(
        "History",
        view.items().stream()
            .filter(each -> each.became() == null)
            .map(ImportLines::history)
            .toList());
    if (view.report() != null) {
      print(output, view.report());
    }
  }

  private static String history(ImportView.Kept kept) {
    return "%s (entry %d%s)\n%s"
        .formatted(
            kept.from(),
            kept.entry(),
            kept.signature() == null ? "" : ", signature " + kept.signature(),
            kept.text().isEmpty() ? "(erased)" : kept.text());
  }

  private static String verdict(ImportReport report) {
    if (!report.problems().isEmpty()) {
      return "Nothing is imported while there are problems.";
    }
    if (report.dryRun()) {
      return "This was a dry run, and changed nothing.";
    }
    return report.id() == null
        ? "There is nothing new to import."
        : "Imported as %s.".formatted(report.id());
  }
}
