package org.countersign.console.handoff;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import java.util.Objects;
import java.util.Optional;
import org.countersign.app.handoff.ReturnedChanges;
import org.countersign.console.diff.DiffView;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.console.task.ScanNotice;
import org.countersign.core.evidence.Verification;
import org.countersign.core.handoff.ResultCheck;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.task.Diff;
import org.countersign.core.task.ScanResult;

/** On a held result's page: whether its evidence and bundle hold, its findings, and its diff. */
public final class ReturnedChange {
  private ReturnedChange() {}

  /** Empty for all else, and where the page already says why it cannot be applied. */
  public static Optional<Component> in(EnvelopeView view, ReturnedChanges returned) {
    EnvelopeView.Hold hold = view.hold();
    return hold == null || hold.obstacle() != null
        ? Optional.empty()
        : returned
            .check(SignedIn.caller(), view.team(), view.envelope().id())
            .map(ReturnedChange::of);
  }

  private static Component of(ResultCheck check) {
    Verification evidence = check.evidence();
    Diff diff = check.diff();
    ScanResult scan = check.scan();
    if (evidence == null || diff == null || scan == null) {
      return Tone.BAD.notice(
          "The change cannot be taken", Texts.prose(told(Objects.toString(check.problem()))));
    }
    return Boxes.stack(
        Tone.GOOD.notice(
            "The evidence verifies",
            new Paragraph(
                t(
                    "It is signed with the ledger key of the peer's card, and is about your brief and the commit %s.",
                    Objects.requireNonNull(check.commit()).shortId())),
            new Paragraph(
                t(
                    "The bundle is sound, and builds on your commit %s.",
                    Objects.requireNonNull(check.base()).shortId())),
            new Fold(
                new Span(t("What happened at the peer")),
                () -> Texts.recorded(Texts.bullets(evidence.story())))),
        Boxes.panel("Changes", findings(scan), new DiffView(diff)));
  }

  private static Component findings(ScanResult scan) {
    Div all = Boxes.div("stack tight");
    Component open = ScanNotice.findings(scan.findings(), scan.omitted());
    if (scan.halts()) {
      all.add(Tone.BAD.notice("The scanner will halt this change at your gate", open));
    } else if (!scan.findings().isEmpty()) {
      all.add(Tone.WARNING.notice("The scanner passes this change, with findings to read", open));
    } else {
      all.add(Texts.hint("The scanner has no open finding in these files."));
    }
    if (!scan.exempted().isEmpty()) {
      all.add(
          Tone.WARNING.notice(
              "These findings of the scanner are exempt", ScanNotice.findings(scan.exempted(), 0)));
    }
    return all;
  }
}
