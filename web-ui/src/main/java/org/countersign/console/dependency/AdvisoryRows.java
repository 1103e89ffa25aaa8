package org.countersign.console.dependency;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.core.CommitId;
import org.countersign.core.dependency.AdvisoryList.InventoryLine;
import org.countersign.core.dependency.AdvisoryList.Touched;
import org.countersign.core.dependency.AdvisoryList.Touching;

/** Draws one advisory, or one repository's inventory. */
final class AdvisoryRows {
  private static final int MOST_ALIASES = 3;

  private AdvisoryRows() {}

  static Component advisory(Touching advisory) {
    Div name = Boxes.row(Texts.span("strong", advisory.id()), severity(advisory));
    if (advisory.exploited()) {
      name.add(Tone.BAD.badge(t("Known to be exploited")));
    }
    if (advisory.recent()) {
      name.add(Tone.WARNING.badge(t("New")));
    }
    Div facts = Boxes.div("facts");
    advisory.aliases().stream()
        .limit(MOST_ALIASES)
        .forEach(alias -> facts.add(Texts.span("", alias)));
    facts.add(Times.of(advisory.date()));
    Div row = Boxes.div("stack tight", Boxes.div("row spread", name, facts));
    if (!advisory.summary().isEmpty()) {
      row.add(Texts.prose(advisory.summary()));
    }
    advisory.touches().forEach(touched -> row.add(touched(touched)));
    return row;
  }

  private static Span severity(Touching advisory) {
    if (advisory.malicious()) {
      return Tone.BAD.badge(t("Malicious package"));
    }
    return switch (advisory.severity()) {
      case CRITICAL -> Tone.BAD.badge(t("Critical"));
      case HIGH -> Tone.BAD.badge(t("High"));
      case MEDIUM -> Tone.WARNING.badge(t("Medium"));
      case LOW -> Tone.PLAIN.badge(t("Low"));
      case UNKNOWN -> Tone.PLAIN.badge(t("Not rated"));
    };
  }

  private static Div touched(Touched touched) {
    String fixed = touched.fixed();
    return Boxes.div(
        "facts",
        Texts.span("strong", touched.team() + "/" + touched.repository()),
        Texts.code(touched.name() + " " + touched.version()),
        Texts.span("", touched.file()),
        Texts.span("", fixed == null ? t("No fixed version") : t("Fixed in %s", fixed)));
  }

  static Component repository(InventoryLine line) {
    Div name = Boxes.row(Texts.span("strong", line.team() + "/" + line.repository()));
    if (line.due()) {
      name.add(Tone.BUSY.badge(t("Waits to be read")));
    }
    Div top = Boxes.div("row spread", name);
    if (line.commit() != null && line.readAt() != null) {
      top.add(
          Boxes.div(
              "facts",
              Texts.span("", Words.count(line.dependencies(), "%s dependency", "%s dependencies")),
              Texts.code(new CommitId(line.commit()).shortId()),
              Times.of(line.readAt())));
    }
    Div row = Boxes.div("stack tight", top);
    if (line.failure() != null) {
      row.add(Tone.WARNING.notice(t("The last reading failed"), Texts.prose(told(line.failure()))));
    }
    if (line.unchecked() > 0) {
      row.add(
          new Fold(
              new Span(t("Not checked: %s", Words.number(line.unchecked()))),
              () -> Texts.bullets(line.gaps().stream().map(Words::told).toList())));
    }
    return row;
  }
}
