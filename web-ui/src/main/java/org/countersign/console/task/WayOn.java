package org.countersign.console.task;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.request.Asked;
import org.countersign.console.request.ClearanceDialog;
import org.countersign.console.request.WaiverDialog;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.ApprovalView;
import org.countersign.core.request.Deed;
import org.countersign.core.request.RequestView;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.task.Unmet;
import org.jspecify.annotations.Nullable;

/** How a task that has stopped can go on: by a waiver, by a clearance, or after a halt. */
final class WayOn extends Div {
  private static final long serialVersionUID = 1L;

  /** {@code newest} is the last request that was made for this refusal. */
  private record Refused(Unmet unmet, @Nullable RequestView newest) {}

  private record Uncleared(CommitId commit, String repository, @Nullable RequestView newest) {}

  private final TaskDesk desk;
  private final Live<Refused> waiver = new Live<>("waiver", this::waiver);
  private final Live<Uncleared> clearance = new Live<>("clearance", this::clearance);
  private final Div resume;

  WayOn(TaskDesk desk, boolean lead) {
    this.desk = desk;
    Problem problem = new Problem();
    resume =
        Tone.BUSY.notice(
            "No halt covers it any more",
            Texts.prose(
                lead
                    ? t("It starts again at the step at which it was stopped.")
                    : t("A lead can resume it.")),
            problem);
    if (lead) {
      resume.add(Boxes.row(Boxes.primary("Resume", () -> problem.attempt(desk::retry))));
    }
    addClassNames("stack", "tight", "way-on");
    add(waiver, clearance, resume);
  }

  static boolean isResumable(TaskView task) {
    return task.state() == TaskState.HALTED && task.actions().contains(TaskAction.RETRY);
  }

  /** The requests are those about the task, newest first. */
  void show(TaskView task, @Nullable ApprovalView approval, List<RequestView> requests) {
    Unmet unmet = task.waivable();
    waiver.show(
        unmet == null
            ? null
            : new Refused(
                unmet,
                newest(requests, Terms.Kind.WAIVER, unmet.commit())
                    .filter(each -> Asked.terms(each, Terms.Waiver.class).check() == unmet.check())
                    .findFirst()
                    .orElse(null)));
    clearance.show(
        approval == null || !approval.clearanceNeeded()
            ? null
            : new Uncleared(
                approval.commit(),
                task.repository(),
                newest(requests, Terms.Kind.CLEARANCE, approval.commit())
                    .findFirst()
                    .orElse(null)));
    resume.setVisible(isResumable(task));
    setVisible(getChildren().anyMatch(Component::isVisible));
  }

  private static Stream<RequestView> newest(
      List<RequestView> requests, Terms.Kind kind, CommitId commit) {
    return requests.stream()
        .filter(each -> each.kind() == kind)
        .filter(each -> Asked.commit(each).map(commit.hex()::equals).orElse(true));
  }

  private Component waiver(Refused refused) {
    return offer(
        refused.newest(),
        "A waiver can lift this refusal",
        "Once the waiver is approved, the task goes on by itself.",
        Boxes.primary(
            "Request a waiver",
            () -> WaiverDialog.open(desk.id(), refused.unmet(), desk::requestWaiver)));
  }

  private Component clearance(Uncleared merge) {
    return offer(
        merge.newest(),
        "This merge needs a clearance",
        "It deletes in bulk, or goes into another team's repository. Once the clearance is in force, the commit can be approved.",
        Boxes.primary(
            "Request a clearance",
            () ->
                ClearanceDialog.open(
                    desk.id(), merge.repository(), merge.commit(), desk::requestClearance)));
  }

  private static Component offer(
      @Nullable RequestView newest, String title, String then, Button ask) {
    if (newest == null) {
      return Tone.BUSY.notice(title, Texts.prose(told(then)), Boxes.row(ask));
    }
    String address = Links.request(newest.team(), newest.id());
    String id = newest.id();
    boolean waiver = newest.kind() == Terms.Kind.WAIVER;
    if (newest.state() == Request.State.PENDING || newest.state() == Request.State.CONDITIONAL) {
      Anchor open = Links.button(address, "Open the request");
      open.setClassName("quiet", !newest.actions().contains(RequestView.Action.APPROVE));
      return Tone.WARNING.notice(
          waiver
              ? t("It waits for the approval of the waiver %s", id)
              : newest.state() == Request.State.PENDING
                  ? t("It waits for the approval of the clearance %s", id)
                  : t("It waits for the conditions of the clearance %s", id),
          Texts.prose(t("Requested by %s.", newest.requested().by()) + " " + told(then)),
          Boxes.row(open));
    }
    Deed closed = newest.closed();
    String outcome =
        closed == null
            ? t("It does not cover this.")
                + " "
                + told(Objects.requireNonNullElse(newest.problem(), ""))
            : t("%s by %s", Texts.label(newest.state()), closed.by()) + ": " + closed.text();
    return Tone.BUSY.notice(
        title,
        new Paragraph(
            new Anchor(address, Texts.label(newest.kind()) + " " + id),
            Texts.span("prose", " · " + outcome.replaceAll("\\s+", " "))),
        Boxes.row(ask));
  }
}
