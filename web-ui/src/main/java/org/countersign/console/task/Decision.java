package org.countersign.console.task;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.request.Signing;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Check;
import org.countersign.core.request.ApprovalView;
import org.countersign.core.security.SecurityCase;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/** What stands between the task and its merge, and what a person may do now. */
final class Decision extends Div {
  private static final long serialVersionUID = 1L;

  private record Condition(Tone tone, String text) {}

  private final TaskDesk desk;
  private final boolean endsInCommit;
  private final boolean lead;
  private final boolean kept;
  private final Live<Condition> conditions = new Live<>("conditions", Decision::condition);
  private final Live<ApprovalView> approve = new Live<>("stack", this::approveButton);
  private final Live<String> barred =
      new Live<>(
          "barred",
          why -> Texts.hint(t("You cannot approve it.") + " " + told(Texts.withoutCommands(why))));
  private final Paragraph lookAgain =
      Texts.hint("To approve, first show the task's newest commit.");
  private final Problem problem = new Problem();
  private final Button changes;
  private final Button retry;
  private final Button retryWithRoundsLeft;
  private final Button cancel;
  private final Div checkout;
  private boolean merges;
  private SecurityCase security = SecurityCase.NONE;

  Decision(TaskDesk desk, boolean endsInCommit, boolean lead, boolean kept) {
    this.kept = kept;
    this.lead = lead;
    this.endsInCommit = endsInCommit;
    this.desk = desk;
    // One dialog for the page's life, so that closing it by mistake loses no typing.
    TextArea message = new TextArea(t("What should be different?"));
    message.setMinRows(5);
    message.setAutofocus(true);
    Confirmation askForChanges =
        Confirmation.ofText(
            "Ask for changes",
            "Send to the worker",
            falseAlarm -> {
              desk.requestChanges(message.getValue(), falseAlarm);
              message.clear();
            },
            Texts.hint("The worker gets your words with the brief, and its work is checked anew."),
            message);
    changes = new Button(t("Ask for changes"), click -> askForChanges.open());
    retry = new Button(t("Retry"), click -> problem.attempt(desk::retry));
    retryWithRoundsLeft =
        new Button(
            t("Proceed without fresh rounds"), click -> problem.attempt(desk::retryWithRoundsLeft));
    cancel = new Button(t("Cancel task"), click -> confirmCancel());
    cancel.addThemeVariants(ButtonVariant.LUMO_TERTIARY, ButtonVariant.LUMO_ERROR);
    checkout =
        Boxes.div(
            "stack tight divided",
            Texts.hint("To try the commit, run this in your clone:"),
            Boxes.copyable("the checkout command", desk.command("checkout")));
    addClassName("decision");
    add(
        Boxes.panel(
            "Decision",
            conditions,
            problem,
            Boxes.div(
                "stack tight",
                approve,
                barred,
                lookAgain,
                changes,
                retry,
                retryWithRoundsLeft,
                cancel),
            checkout));
  }

  /** Approval is offered for the commit that the person can read, and only if that is the head. */
  void show(TaskView task, @Nullable ApprovalView approval, Optional<CommitId> read) {
    Optional<ApprovalView> open =
        Optional.ofNullable(approval).filter(terms -> terms.problem() == null);
    security = Objects.requireNonNullElse(task.security(), SecurityCase.NONE);
    conditions.showAll(
        endsInCommit
            ? Stream.concat(Stream.of(gate(task), reviews(task)), security(task).stream()).toList()
            : List.of());
    merges = task.deliver() == Delivery.Mode.MERGE;
    approve.show(open.filter(terms -> read.equals(Optional.of(terms.commit()))).orElse(null));
    barred.show(approval == null ? null : approval.problem());
    lookAgain.setVisible(open.isPresent() && !approve.isVisible());
    changes.setVisible(lead && task.actions().contains(TaskAction.CHANGES));
    retry.setVisible(lead && task.actions().contains(TaskAction.RETRY) && !WayOn.isResumable(task));
    retryWithRoundsLeft.setVisible(
        retry.isVisible() && task.flow() != null && task.flow().canKeepRounds());
    cancel.setVisible(lead && task.actions().contains(TaskAction.CANCEL));
    checkout.setVisible(task.head() != null && !kept);
    setVisible(!task.state().isFinal());
  }

  private Component approveButton(ApprovalView terms) {
    if (security.stage() == SecurityCase.Stage.HALTED) {
      Button overrule =
          new Button(
              t("Overrule and approve %s", terms.commit().shortId()),
              click -> confirmApproval(terms));
      overrule.addThemeVariants(ButtonVariant.LUMO_ERROR);
      return overrule;
    }
    Button button =
        Boxes.primary(
            kept
                ? t("Approve version %s", terms.commit().shortId())
                : merges
                    ? t("Approve and merge %s", terms.commit().shortId())
                    : t("Approve and push %s", terms.commit().shortId()),
            () -> confirmApproval(terms));
    button.addThemeVariants(ButtonVariant.LUMO_SUCCESS);
    return button;
  }

  private void confirmApproval(ApprovalView terms) {
    CommitId commit = terms.commit();
    Signing signing = new Signing();
    signing.show(terms.statement());
    signing.setVisible(terms.signatureNeeded());
    SecurityConsent consent = new SecurityConsent(security, commit);
    new Confirmation(
            kept ? t("Approve this version?") : t("Approve this commit?"),
            t("Approve %s", commit.shortId()),
            () -> desk.approve(commit, signing.signature(), consent.require()),
            Texts.block(commit.hex()),
            Texts.prose(
                kept
                    ? t(
                        "Your approval goes into the team's ledger and counts for exactly this version. It is then added to the team's files.")
                    : t(
                        "Your approval goes into the team's ledger and counts for this commit alone. The server then pushes to the repository, which it cannot take back.")),
            consent,
            signing)
        .open();
  }

  private void confirmCancel() {
    new Confirmation(
            t("Cancel %s?", desk.id()),
            "Cancel the task",
            desk::cancel,
            Texts.prose(
                t(
                    "Any run is stopped and nothing more is pushed. The task's steps and logs are kept.")))
        .destructive()
        .open();
  }

  private static Condition gate(TaskView task) {
    GateResult gate = task.gate();
    if (gate == null) {
      return new Condition(Tone.PLAIN, "The gate has no result yet");
    }
    if (!gate.green()) {
      return new Condition(Tone.BAD, "The gate is red");
    }
    if (!gate.waivers().isEmpty()) {
      return new Condition(Tone.WARNING, "The gate is green, with a waiver");
    }
    if (gate.dependencies() != null && gate.dependencies().unchecked() > 0) {
      return new Condition(Tone.WARNING, "The gate is green, with unchecked dependencies");
    }
    return gate.gateFilesChanged().isEmpty()
        ? new Condition(Tone.GOOD, "The gate is green")
        : new Condition(Tone.WARNING, "The gate is green, but was changed");
  }

  private static Condition reviews(TaskView task) {
    if (task.waivers().stream().anyMatch(waived -> waived.check() == Check.REVIEW)) {
      return new Condition(Tone.WARNING, "The review is waived");
    }
    long approving =
        task.reviews().stream()
            .filter(review ->
                review.commit().equals(task.head()) && review.verdict() == Review.Verdict.APPROVE)
            .count();
    return new Condition(
        approving >= task.reviewsNeeded() ? Tone.GOOD : Tone.PLAIN,
        task.reviewsNeeded() == 1
            ? t("%s of 1 approving review", Math.min(approving, 1))
            : t(
                "%s of %s approving reviews",
                Math.min(approving, task.reviewsNeeded()), task.reviewsNeeded()));
  }

  private Optional<Condition> security(TaskView task) {
    if (security.calledFor().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        security.verdicts().reversed().stream()
            .filter(given -> given.commit().equals(task.head()))
            .findFirst()
            .map(given ->
                new Condition(
                    SecurityPanel.tone(given.verdict()), t("Security verdict: %s", given.label())))
            .orElse(
                security.stage() == SecurityCase.Stage.REFERRED
                    ? new Condition(Tone.WARNING, "The approver gives the security verdict")
                    : new Condition(Tone.PLAIN, "No security verdict yet")));
  }

  private static Component condition(Condition condition) {
    return Texts.span("condition " + condition.tone().word(), told(condition.text()));
  }
}
