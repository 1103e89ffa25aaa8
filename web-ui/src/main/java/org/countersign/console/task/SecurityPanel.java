package org.countersign.console.task;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.core.scan.Verdict;
import org.countersign.core.security.Occasion;
import org.countersign.core.security.SecurityCase;
import org.countersign.core.security.SecurityCheck;
import org.countersign.core.security.SecurityFinding;
import org.countersign.core.security.SecurityVerdict;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/** Why the commit needs a security verdict, and each verdict by check. */
final class SecurityPanel extends Div {
  private static final long serialVersionUID = 1L;

  private record Given(SecurityVerdict verdict, boolean counts) {}

  private final Live<List<Occasion>> occasions = new Live<>("occasions", SecurityPanel::occasions);
  private final Div referred =
      Boxes.div(
          "stack tight",
          Texts.prose(
              t(
                  "The task has no security bot, so whoever approves it vouches for these ten checks:")),
          checks(null));
  private final Live<Given> verdicts = new Live<>("stack reviews", SecurityPanel::verdict);

  SecurityPanel() {
    addClassName("security");
    add(Boxes.panel("Security verdict", occasions, referred, verdicts));
  }

  void show(TaskView task) {
    SecurityCase security = Objects.requireNonNullElse(task.security(), SecurityCase.NONE);
    occasions.show(security.calledFor().isEmpty() ? null : security.calledFor());
    referred.setVisible(security.stage() == SecurityCase.Stage.REFERRED);
    verdicts.showAll(
        security.verdicts().reversed().stream()
            .map(given -> new Given(given, given.commit().equals(task.head())))
            .toList());
    setVisible(occasions.isVisible() || verdicts.isVisible());
  }

  static Tone tone(Verdict verdict) {
    return switch (verdict) {
      case PASS -> Tone.GOOD;
      case CONDITIONAL_PASS -> Tone.WARNING;
      case HALT -> Tone.BAD;
    };
  }

  /** Its conditions, or what it halts for. */
  static Div findings(SecurityVerdict given) {
    Div all = Boxes.div("stack tight");
    given.findings().forEach(finding -> all.add(finding(finding)));
    if (given.scanner() != Verdict.PASS) {
      all.add(scanner());
    }
    return all;
  }

  private static Component occasions(List<Occasion> occasions) {
    return Boxes.div(
        "stack tight",
        Texts.span("strong", t("Why it is called for")),
        Texts.bullets(occasions.stream().map(occasion -> told(occasion.reason())).toList()));
  }

  private static Component verdict(Given shown) {
    SecurityVerdict given = shown.verdict();
    Span badge = (shown.counts() ? tone(given.verdict()) : Tone.PLAIN).badge(given.label());
    String by =
        given.bot() == null ? t("Verdict of the approver") : t("Verdict of %s", given.bot());
    Div box =
        Boxes.div(
            "check",
            Boxes.row(Texts.span("strong", by), Texts.code(given.commit().shortId()), badge));
    if (!shown.counts()) {
      box.addClassName("earlier");
      box.add(Texts.hint("This was on an earlier commit, and does not count."), findings(given));
    } else if (given.overruling() != null) {
      box.add(Texts.prose(t("It overrules the HALT: %s", given.overruling())));
    } else {
      box.add(checks(given));
    }
    return box;
  }

  /** All ten, with what was found under each if there is a verdict. */
  static Div checks(@Nullable SecurityVerdict given) {
    Div list = Boxes.div("security-checks");
    for (SecurityCheck check : SecurityCheck.values()) {
      List<SecurityFinding> found = given == null ? List.of() : given.under(check);
      Verdict worst =
          found.stream()
              .map(each -> each.kind().verdict())
              .max(Comparator.naturalOrder())
              .orElse(Verdict.PASS);
      Tone tone = given == null ? Tone.PLAIN : tone(worst);
      Div row =
          Boxes.div(
              "security-check", Texts.span("condition strong " + tone.word(), Texts.label(check)));
      if (found.isEmpty()) {
        row.add(Texts.hint(check.claim()));
      } else {
        row.add(
            Boxes.div(
                "stack tight",
                found.stream().map(SecurityPanel::finding).toArray(Component[]::new)));
      }
      list.add(row);
    }
    if (given != null && given.scanner() != Verdict.PASS) {
      list.add(
          Boxes.div(
              "security-check", Texts.span("condition strong warning", t("Scanner")), scanner()));
    }
    return list;
  }

  private static Component finding(SecurityFinding finding) {
    Verdict verdict = finding.kind().verdict();
    return finding(
        tone(verdict).badge(verdict == Verdict.HALT ? "HALT" : "Condition"),
        Texts.label(finding.kind()),
        finding.detail());
  }

  private static Component scanner() {
    return finding(
        Tone.WARNING.badge("Condition"),
        t("Findings of the scanner"),
        t("Read them on the task's page before you approve."));
  }

  private static Component finding(Span badge, String kind, String detail) {
    return Boxes.div(
        "security-finding", Boxes.row(Texts.span("strong", kind), badge), Texts.prose(detail));
  }
}
