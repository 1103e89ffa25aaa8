package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.core.Named;
import org.countersign.core.pack.PackDifference;
import org.countersign.core.pack.PackHistory;

/** What the pages of a team's pack and of the organisation's share. */
final class PackParts {
  private PackParts() {}

  /** {@code between} compares two versions by their numbers. */
  static Component history(
      PackHistory history, BiFunction<Integer, Integer, PackDifference> between) {
    Section panel =
        Boxes.panel(
            t("Versions"),
            Texts.hint(
                t(
                    "A release replaces the shipped text and keeps what was added. A task keeps the version that it was submitted under.")));
    if (!history.notApplied().isEmpty()) {
      panel.add(
          Tone.WARNING.notice(
              t("Wider tools that are not applied"),
              Texts.bullets(history.notApplied().stream().map(Words::told).toList())));
    }
    Div versions = Boxes.div("stack tight");
    for (PackHistory.Version version : history.versions()) {
      int number = version.number();
      versions.add(
          new Fold(
              Boxes.row(
                  Texts.span("strong", t("Version %s", String.valueOf(number))),
                  new Span(cause(version)),
                  Texts.name(version.by()),
                  Times.of(version.at())),
              () ->
                  Boxes.div(
                      "stack tight padded",
                      number == 1
                          ? Texts.hint(t("No version came before it."))
                          : difference(between.apply(number - 1, number)),
                      Texts.code(version.digest()))));
    }
    panel.add(versions, new Fold(new Span(t("The tools of each role")), () -> tools(history)));
    return panel;
  }

  static Component difference(PackDifference difference) {
    Div files = Boxes.div("stack tight");
    if (difference.files().isEmpty()) {
      files.add(Texts.hint(t("No text differs, and no role's tools.")));
    }
    for (PackDifference.Changed file : difference.files()) {
      files.add(new Div(Texts.code(file.path())), Texts.recorded(Texts.block(file.hunks())));
    }
    return files;
  }

  private static String cause(PackHistory.Version version) {
    if (version.number() == 1) {
      return t("The first");
    }
    return switch (version.part()) {
      case RELEASE -> t("From a release");
      case ORGANISATION -> t("Changed by the organisation");
      case TEAM -> t("Changed by the team");
    };
  }

  private static Component tools(PackHistory history) {
    String lines =
        history.tools().entrySet().stream()
            .map(each -> each.getKey() + ": " + each.getValue().stream().map(Named::word).toList())
            .collect(Collectors.joining("\n"));
    return Boxes.div("padded", Texts.recorded(Texts.block(lines)));
  }
}
