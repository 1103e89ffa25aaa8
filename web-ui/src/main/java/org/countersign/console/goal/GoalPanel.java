package org.countersign.console.goal;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import java.util.List;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Live;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.page.Words;
import org.countersign.core.goal.GoalTask;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Phase;
import org.countersign.core.goal.PlannedTask;
import org.countersign.core.goal.Sizing;

/**
 * A goal's phase, all that the next yes is about, and what the person can do. Any page can hold
 * one: call {@link #show} whenever it reads the goal anew.
 */
public final class GoalPanel extends Div {
  private static final long serialVersionUID = 1L;

  private final Live<GoalView> phases = new Live<>("goal-phases", GoalPanel::phases);
  private final Live<String> text = new Live<>("goal-text", Texts::prose);
  private final Live<Sizing> sizing = new Live<>("goal-sizing", GoalParts::sizing);
  private final Live<List<String>> problems = new Live<>("goal-problems", GoalPanel::problems);
  private final Live<List<PlannedTask>> planned = new Live<>("goal-plan", GoalParts::planned);
  private final Live<GoalView> work = new Live<>("goal-work", GoalPanel::work);
  private final Live<GoalView> actions;

  /** {@code afterAct} brings the page up to date. */
  public GoalPanel(Caller caller, GoalSteering steering, Runnable afterAct) {
    actions = new Live<>("goal-actions", new GoalDesk(caller, steering, afterAct)::buttons);
    addClassNames("stack", "goal");
    add(phases, text, sizing, problems, planned, work, actions);
  }

  public void show(GoalView goal) {
    phases.show(goal);
    text.show(goal.phase() == Phase.INIT ? goal.text() : null);
    // One that is to be split is one brief anyway.
    sizing.show(goal.split() ? null : goal.sizing());
    problems.show(goal.problems().isEmpty() ? null : goal.problems());
    planned.show(goal.planned().isEmpty() ? null : goal.planned());
    work.show(goal.helper() == null && goal.tasks().isEmpty() ? null : goal);
    actions.show(goal.actions().isEmpty() ? null : goal);
  }

  private static Component phases(GoalView goal) {
    return Boxes.stack(
        GoalParts.phases(goal),
        Boxes.div("standing", new Div(GoalParts.badge(goal), Texts.prose(told(goal.reason())))));
  }

  private static Component problems(List<String> problems) {
    return Tone.BAD.notice(
        "Nothing of this plan can start",
        Texts.bullets(problems.stream().map(Words::told).toList()));
  }

  private static Component work(GoalView goal) {
    Div work = Boxes.stack();
    GoalTask helper = goal.helper();
    if (helper != null) {
      boolean checks = goal.phase() == Phase.VERIFY;
      Div part =
          Boxes.div(
              "stack tight",
              Texts.span("strong", checks ? t("Check of the result") : t("Planner")));
      if (checks && helper.result() != null) {
        part.add(Texts.prose(helper.result()));
      }
      part.add(Boxes.div("items", GoalParts.task(goal.team(), helper)));
      work.add(part);
    }
    if (!goal.tasks().isEmpty()) {
      work.add(GoalParts.tasks(goal));
    }
    return work;
  }
}
