package org.countersign.console.goal;

import com.vaadin.flow.component.html.H1;
import com.vaadin.flow.component.html.Section;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.goal.Goals;
import org.countersign.app.people.Caller;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Phase;

/** One goal. */
@Dependent
@Route(value = "teams/:team/goals/:id", layout = Frame.class)
public final class GoalPage extends Page {
  private static final long serialVersionUID = 1L;

  private final Goals goals;
  private final GoalSteering steering;

  @Inject
  GoalPage(Goals goals, GoalSteering steering) {
    this.goals = goals;
    this.steering = steering;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    GoalView opened = goals.get(caller, parameter(event, "team"), parameter(event, "id"));
    String team = opened.team();
    GoalPanel panel = new GoalPanel(caller, steering, this::refreshAll);
    Section text = Boxes.panel("The goal", Texts.prose(opened.text()));
    Live<GoalView.Step> history = new Live<>("rows", step -> GoalParts.step(team, step));
    add(
        Boxes.div(
            "heading",
            new H1(Texts.line(opened.title())),
            Boxes.div(
                "facts", Texts.span("task-id", opened.id()), Texts.code(opened.repository()))),
        Boxes.div("panel", panel),
        text,
        Boxes.panel("History", history));
    keepUp(() -> {
      GoalView goal = goals.get(caller, team, opened.id());
      panel.show(goal);
      text.setVisible(goal.phase() != Phase.INIT && !goal.text().isEmpty());
      history.showAll(goal.history());
    });
    return opened.id() + " · " + team;
  }
}
