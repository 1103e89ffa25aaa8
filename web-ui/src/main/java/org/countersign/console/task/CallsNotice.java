package org.countersign.console.task;

import static org.countersign.console.page.Words.around;
import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.component.html.Span;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.task.HeldCalls;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Live;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.guard.CallView;
import org.countersign.core.guard.ShownCall;
import org.countersign.core.request.RosterView;
import org.countersign.core.task.TaskView;

/** The tool calls that wait for a person, and those that were held or denied before. */
final class CallsNotice extends Div {
  private static final long serialVersionUID = 1L;

  private final TaskDesk desk;
  private final HeldCalls calls;
  private final boolean mayAllow;
  private final boolean mayDeny;
  private final Live<CallView> waiting = new Live<>("stack tight", this::question);
  private final Live<CallView> earlier = new Live<>("stack tight", CallsNotice::outcome);
  private final Section history = Boxes.panel("Tool calls that the guard held or denied", earlier);

  CallsNotice(TaskDesk desk, HeldCalls calls, RosterView roster) {
    this.desk = desk;
    this.calls = calls;
    mayAllow = SignedIn.has(TeamRole.APPROVER, roster);
    mayDeny = Stream.of(TeamRole.values()).anyMatch(role -> SignedIn.has(role, roster));
    add(waiting);
  }

  /** It has its place beside the checks, where an approver reads. */
  Component history() {
    return history;
  }

  void show(TaskView task) {
    waiting.showAll(task.calls().stream().filter(CallView::waits).toList());
    earlier.showAll(task.calls().stream().filter(call -> !call.waits()).toList());
    setVisible(waiting.isVisible());
    history.setVisible(earlier.isVisible());
  }

  private Component question(CallView call) {
    Problem problem = new Problem();
    Button allow = new Button(t("Allow"), click -> problem.attempt(() -> answer(call, true)));
    Button deny = Boxes.primary("Deny", () -> problem.attempt(() -> answer(call, false)));
    allow.setVisible(mayAllow);
    deny.setVisible(mayDeny);
    Paragraph terms =
        new Paragraph(
            around(
                "A yes is for this one call. Without an answer by %s, it is denied. Either way, the bot goes on.",
                Times.of(Objects.requireNonNull(call.expiresAt()))));
    terms.addClassName("hint");
    Div notice =
        Tone.WARNING.notice(
            t("The bot %s waits to make a tool call", call.bot()),
            content(call),
            terms,
            problem,
            Boxes.row(deny, allow));
    if (!mayAllow) {
      notice.add(Texts.hint("Only an approver can allow it."));
    }
    notice.addClassName("held-call");
    return notice;
  }

  private void answer(CallView call, boolean allow) {
    var _ =
        allow
            ? calls.allow(desk.caller(), desk.team(), call.id())
            : calls.deny(desk.caller(), desk.team(), call.id());
    desk.afterAct().run();
  }

  private static Component outcome(CallView call) {
    Span badge =
        switch (call.state()) {
          case ALLOWED -> Tone.WARNING.badge("Allowed");
          case DENIED -> Tone.BAD.badge("Denied");
          case EXPIRED -> Tone.PLAIN.badge("Expired");
          case WITHDRAWN, WAITING -> Tone.PLAIN.badge("Withdrawn");
        };
    Div summary =
        Boxes.div(
            "facts",
            badge,
            Texts.span(
                "rules", call.rules().stream().map(Texts::label).collect(Collectors.joining(", "))),
            Texts.span("bot", call.bot()),
            Times.of(call.askedAt()));
    if (call.decidedBy() != null) {
      summary.add(Texts.span("person", t("decided by %s", call.decidedBy())));
    }
    Fold fold = new Fold(summary, () -> content(call));
    if (call.state() == CallView.State.ALLOWED && call.call() != null) {
      fold.unfold();
    }
    return fold;
  }

  private static Component content(CallView call) {
    Div content =
        Boxes.div(
            "stack tight call",
            Texts.bullets(call.rules().stream().map(rule -> told(rule.description())).toList()));
    ShownCall shown = call.call();
    if (shown == null) {
      content.add(Texts.hint("The call's text is no longer kept."));
      return content;
    }
    content.add(
        Boxes.div(
            "facts",
            Texts.span("task-id", call.id()),
            new Span(around("Tool %s", Texts.code(shown.tool())))));
    for (ShownCall.Argument argument : shown.arguments()) {
      content.add(
          Boxes.div(
              "argument", Texts.span("hint", argument.name()), Texts.block(argument.value())));
    }
    return content;
  }
}
