package org.countersign.console.imports;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Links;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.console.request.Labels;
import org.countersign.core.imports.ImportReport;
import org.countersign.core.imports.ImportView;
import org.countersign.core.imports.Item;
import org.countersign.core.imports.Tool;

/** Shows an import's report, and the history that it kept. */
public final class ImportParts {
  private static final int MOST_LINES = 500;

  private ImportParts() {}

  static String name(Tool tool) {
    return switch (tool) {
      case WOUF -> tool.name();
      case COUNTERSIGN -> Texts.sentence(tool.word());
      default -> tool.word();
    };
  }

  static Div verdict(ImportReport report, String fileName, String team) {
    Div verdict = Boxes.stack();
    verdict.getElement().setAttribute("role", "status");
    if (!report.problems().isEmpty()) {
      verdict.add(
          Tone.BAD.notice(
              t("Nothing is imported while there are problems"),
              Texts.bullets(
                  report.problems().stream().limit(MOST_LINES).map(Words::told).toList())));
    } else if (report.id() != null) {
      verdict.add(
          Tone.GOOD.notice(
              t("Imported as %s", report.id()),
              Texts.hint("Drafts wait on this page, and reminders and pairings in the inbox.")));
    } else if (report.dryRun() && !report.imported().isEmpty()) {
      verdict.add(
          Tone.PLAIN.notice(
              t("Dry run of %s", Texts.line(fileName)), Texts.hint("Nothing has changed yet.")));
    } else {
      verdict.add(Tone.PLAIN.notice(t("There is nothing new to import")));
    }
    if (report.waitingRequest() != null) {
      verdict.add(
          Labels.waiting(
              t("A change of the team waits for approval"), team, report.waitingRequest()));
    }
    return verdict;
  }

  static Div report(ImportReport report) {
    Div parts = Boxes.div("stack tight");
    list(
        parts,
        t("Imported: %s", report.imported().size()),
        report.imported().stream()
            .map(each -> new Item(each.file(), each.key()) + " → " + String.join(", ", each.as()))
            .toList());
    parts.add(
        new Fold(
            new Span(t("Skipped: %s", report.skipped().size())),
            () -> {
              Div reasons = Boxes.div("stack tight padded");
              report
                  .skippedByReason()
                  .forEach((reason, items) ->
                      reasons.add(
                          Texts.prose(told(reason)),
                          lines(items.stream().map(Item::toString).toList())));
              return reasons;
            }));
    list(
        parts,
        t("Differences in the team file: %s", report.differences().size()),
        report.differences());
    list(parts, t("Differences that need approval: %s", report.widens().size()), report.widens());
    list(
        parts,
        t("Secrets that have no value yet: %s", report.missingSecrets().size()),
        report.missingSecrets());
    return parts;
  }

  /** An earlier import, which is read when it is opened. */
  public static Component made(ImportView.Line line, String team, Supplier<ImportView> reader) {
    Span summary =
        new Span(
            Texts.name(line.id() + " · " + name(line.tool()) + " · " + line.by()),
            new Span(" · "),
            Times.of(line.at()));
    return new Fold(
        summary,
        () -> {
          ImportView view = reader.get();
          Div parts = Boxes.div("stack tight padded");
          if (view.report() != null) {
            parts.add(report(view.report()));
          }
          view.items().stream().limit(MOST_LINES).forEach(item -> parts.add(kept(item, team)));
          if (view.items().size() > MOST_LINES) {
            parts.add(new Anchor(Links.ledger(team), t("The ledger has the rest.")));
          }
          return parts;
        });
  }

  private static Component kept(ImportView.Kept item, String team) {
    Span from =
        Texts.recorded(
            new Span(
                Texts.line(
                    "%s → %s %s"
                        .formatted(
                            item.from(),
                            item.what(),
                            Objects.requireNonNullElse(item.became(), "")))));
    return new Fold(
        from,
        () -> {
          Div content = Boxes.div("stack tight padded");
          if (!item.text().isEmpty()) {
            content.add(Texts.recorded(Texts.block(item.text())));
          }
          if (item.signature() != null) {
            content.add(
                Texts.hint(
                    item.signature().equals("verified")
                        ? "Its signature was verified."
                        : "No signature of it was verified."));
          }
          content.add(new Anchor(Links.entry(team, item.entry()), t("Entry %s", item.entry())));
          return content;
        });
  }

  private static void list(Div parts, String title, List<String> lines) {
    if (!lines.isEmpty()) {
      parts.add(new Fold(new Span(title), () -> lines(lines)));
    }
  }

  private static Component lines(List<String> lines) {
    return Texts.recorded(
        Texts.block(lines.stream().map(Texts::line).collect(Collectors.joining("\n"))));
  }
}
