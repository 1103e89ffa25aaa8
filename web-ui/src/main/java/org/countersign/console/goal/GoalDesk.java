package org.countersign.console.goal;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.TextArea;
import java.util.Objects;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.FalseAlarm;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Texts;
import org.countersign.core.goal.GoalAction;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Phase;
import org.countersign.core.goal.Plan;

/**
 * The buttons and dialogs by which one person acts on a goal. Each holds the goal as it was drawn.
 *
 * @param afterAct brings the page up to date
 */
record GoalDesk(Caller caller, GoalSteering steering, Runnable afterAct) {
  Component buttons(GoalView goal) {
    Div row = Boxes.row();
    for (GoalAction action : goal.actions()) {
      row.add(
          switch (action) {
            case YES -> Boxes.primary(yes(goal.phase()), () -> agree(goal));
            case EDIT_PLAN ->
                new Button(
                    goal.plan() == null ? t("Write a plan") : t("Edit the plan"), _ -> edit(goal));
            case REPLAN -> new Button(t("Draft a new plan"), _ -> replan(goal));
            case CANCEL -> new Button(t("Cancel the goal"), _ -> cancel(goal));
          });
    }
    return row;
  }

  private static String yes(Phase phase) {
    return switch (phase) {
      case INIT -> t("Yes to the goal");
      case CONCEPT -> t("Yes to the plan");
      case REALIZE -> t("Yes to the work");
      case VERIFY -> t("Yes, the goal is met");
    };
  }

  private void agree(GoalView goal) {
    String follows =
        switch (goal.phase()) {
          case INIT ->
              goal.plan() == null
                  ? t("The planner drafts its tasks. None starts before a yes to the plan.")
                  : t("No task starts before a yes to the plan.");
          case CONCEPT ->
              t(
                  "Its tasks are submitted in your name, and the first wave starts. Each merge still needs its own approval.");
          case REALIZE -> t("A bot checks the result against the goal, and reports.");
          case VERIFY -> t("This ends the goal.");
        };
    confirm(
            yes(goal.phase()),
            t("Say yes"),
            falseAlarm ->
                steering.agree(
                    caller,
                    goal.team(),
                    goal.id(),
                    Objects.requireNonNull(goal.seen()),
                    falseAlarm),
            Texts.span("strong", goal.title()),
            Texts.prose(follows),
            Texts.hint(
                "Your yes goes into the team's ledger, under your name. It counts only for what this page shows."))
        .open();
  }

  private void edit(GoalView goal) {
    TextArea plan =
        Fields.code(
            "Plan",
            "One brief after the other, each starting with its Task line. Tasks of this goal that are not done are cancelled.");
    plan.setMinRows(12);
    plan.setMaxRows(18);
    plan.setValue(Objects.requireNonNullElse(goal.plan(), Plan.SKELETON));
    Confirmation dialog =
        confirm(
            t("The plan of %s", goal.id()),
            t("Save the plan"),
            falseAlarm ->
                steering.plan(caller, goal.team(), goal.id(), plan.getValue(), falseAlarm),
            plan);
    dialog.setWidth("50rem");
    dialog.open();
  }

  private void replan(GoalView goal) {
    TextArea wish =
        Fields.prose(
            "What should change (optional)",
            "The planner is also told what is done already. Tasks of this goal that are not done are cancelled.");
    wish.setAutofocus(true);
    confirm(
            t("Draft a new plan"),
            t("Ask the planner"),
            falseAlarm ->
                steering.replan(caller, goal.team(), goal.id(), wish.getValue(), falseAlarm),
            wish)
        .open();
  }

  private void cancel(GoalView goal) {
    confirm(
            t("Cancel %s?", goal.id()),
            t("Cancel the goal"),
            _ -> steering.cancel(caller, goal.team(), goal.id()),
            Texts.prose(
                t(
                    "Its tasks that are not done are cancelled too. What is merged stays. This is final.")))
        .destructive()
        .open();
  }

  private Confirmation confirm(
      String title, String label, FalseAlarm.Sending act, Component... content) {
    return Confirmation.ofText(
        title,
        label,
        falseAlarm -> {
          act.send(falseAlarm);
          afterAct.run();
        },
        content);
  }
}
