package org.countersign.console.request;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Section;
import java.util.List;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.RequestView;
import org.countersign.core.request.RosterView;

/** Where a request stands, and what the person can do about it. */
final class NextStep {
  private NextStep() {}

  static Component of(RequestDesk desk, RequestView request, RosterView roster) {
    Section panel = Boxes.panel("Decision", Texts.prose(standing(request, roster)));
    String problem = request.problem();
    // In the other states, the problem only repeats the state.
    if (problem != null && request.state() == Request.State.PENDING) {
      panel.add(
          Texts.hint(t("You cannot approve it.") + " " + told(Texts.withoutCommands(problem))));
    } else if (problem != null && request.state() == Request.State.IN_FORCE) {
      panel.add(Tone.BAD.notice("It cannot be used", Texts.prose(told(problem))));
    }
    Div buttons = Boxes.div("stack tight");
    if (isSpentByHand(request) && SignedIn.has(TeamRole.LEAD, roster)) {
      buttons.add(Boxes.primary("Spend", () -> desk.spend(request)));
    }
    for (RequestView.Action action : request.actions()) {
      String label = Texts.label(action);
      switch (action) {
        case APPROVE -> {
          Button approve = Boxes.primary(label, () -> desk.approve(request));
          approve.addThemeVariants(ButtonVariant.LUMO_SUCCESS);
          buttons.add(approve);
        }
        case DECLINE, WITHDRAW ->
            buttons.add(
                against(label, () -> desk.decline(request, action == RequestView.Action.WITHDRAW)));
        case REVOKE -> buttons.add(against(label, () -> desk.revoke(request)));
        // Each condition has its own button.
        case VERIFY -> {}
      }
    }
    buttons.setVisible(buttons.getComponentCount() > 0);
    panel.add(buttons);
    return panel;
  }

  private static String standing(RequestView request, RosterView roster) {
    return switch (request.state()) {
      case PENDING ->
          request.actions().contains(RequestView.Action.APPROVE)
              ? t("It waits for an approver, and you can decide.")
              : awaited(request, roster);
      case CONDITIONAL ->
          request.actions().contains(RequestView.Action.VERIFY)
              ? t("It blocks until each condition is verified.")
              : t(
                  "It blocks until each condition is verified. Somebody else on the roster must do that.");
      case IN_FORCE ->
          isSpentByHand(request)
              ? t("It is in force. A lead spends it just before the act.")
              : t("It is in force, and is used when it is needed.");
      case APPLIED -> t("It was approved, and has taken effect.");
      case SPENT -> t("It has no use left.");
      case EXPIRED -> t("It has expired.");
      case DECLINED -> t("It was declined.");
      case WITHDRAWN -> t("It was withdrawn.");
      case REVOKED -> t("It was revoked.");
    };
  }

  private static String awaited(RequestView request, RosterView roster) {
    List<String> others =
        roster.members().stream()
            .filter(member -> member.roles().contains(TeamRole.APPROVER))
            .map(RosterView.Member::name)
            .filter(name -> !name.equals(request.requested().by()))
            .toList();
    return others.isEmpty()
        ? t("It waits for an approver, and the roster has none but the requester.")
        : t("It waits in the inbox of %s.", String.join(", ", others));
  }

  /** The server spends a clearance for a task's merge, or for an erasure, as it does the act. */
  private static boolean isSpentByHand(RequestView request) {
    return request.kind() == Terms.Kind.CLEARANCE
        && request.state() == Request.State.IN_FORCE
        && Asked.task(request).isEmpty()
        && Asked.terms(request, Terms.Clearance.class).act() != Effect.ERASE;
  }

  private static Button against(String label, Runnable act) {
    Button button = new Button(label, click -> act.run());
    button.addThemeVariants(ButtonVariant.LUMO_ERROR);
    return button;
  }
}
