package org.countersign.console.task;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.stream.Stream;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.scan.Verdict;
import org.countersign.core.security.SecurityCase;
import org.countersign.core.security.SecurityCheck;
import org.countersign.core.security.SecurityVerdict;
import org.jspecify.annotations.Nullable;

/** What an approver has to say about the security verdict, in the dialog that approves. */
final class SecurityConsent extends Div {
  private static final long serialVersionUID = 1L;

  private @Nullable Tick tick;
  private @Nullable TextArea reason;

  SecurityConsent(SecurityCase security, CommitId commit) {
    addClassNames("stack", "tight", "security-consent");
    add(Texts.span("strong", t("Security verdict")));
    SecurityVerdict given = security.ofBot(commit).orElse(null);
    if (security.stage() == SecurityCase.Stage.REFERRED) {
      tick =
          new Tick(
              t("I have made these ten checks, and found nothing"),
              "This goes into the ledger as your security verdict.",
              false);
      add(
          Texts.bullets(
              Stream.of(SecurityCheck.values()).map(check -> told(check.claim())).toList()),
          tick);
    } else if (security.stage() == SecurityCase.Stage.HALTED && given != null) {
      reason = new TextArea(t("Why do these findings not hold?"));
      reason.setRequiredIndicatorVisible(true);
      tick =
          new Tick(
              t("I overrule the HALT"),
              "This goes into the ledger as your security verdict.",
              false);
      add(SecurityPanel.findings(given), reason, tick);
    } else if (given != null && given.verdict() == Verdict.CONDITIONAL_PASS) {
      tick =
          new Tick(
              t("I accept these conditions"),
              "To have one mended first, ask for changes instead.",
              false);
      add(SecurityPanel.findings(given), tick);
    }
    setVisible(tick != null);
  }

  /** Refuses without the tick. Returns the reason for overruling, where there is a HALT. */
  @Nullable String require() {
    if (tick != null && !tick.isTicked()) {
      throw Refusal.badInput(
          "security-unconfirmed",
          "The box about the security verdict is not ticked.",
          "Tick it, or go back.");
    }
    return reason == null ? null : reason.getValue();
  }
}
