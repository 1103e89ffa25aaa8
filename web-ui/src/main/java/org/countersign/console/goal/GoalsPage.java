package org.countersign.console.goal;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.data.value.ValueChangeMode;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.goal.Goals;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tick;
import org.countersign.console.page.Times;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.goal.GoalView;
import org.countersign.core.goal.Sizing;

/** A team's goals, and the form for a new one. */
@Dependent
@Route(value = "teams/:team/goals", layout = Frame.class)
public final class GoalsPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int PAGE_SIZE = 20;

  private final Goals goals;
  private final GoalSteering steering;
  private final Teams teams;
  private final Roles roles;

  @Inject
  GoalsPage(Goals goals, GoalSteering steering, Teams teams, Roles roles) {
    this.goals = goals;
    this.steering = steering;
    this.teams = teams;
    this.roles = roles;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    TeamView team = teams.get(caller, parameter(event, "team"));
    String after =
        event.getLocation().getQueryParameters().getSingleParameter("after").orElse(null);
    Live<GoalView> items = new Live<>("items", GoalsPage::draw);
    Live<String> older =
        new Live<>(
            "row",
            next -> new Anchor(Links.goals(team.name()) + "?after=" + next, t("Show older")));
    Div list = Boxes.div("panel stack", items, older);
    Div none = Boxes.empty("No goals yet", "Propose one when the work is too big for one brief.");
    add(
        Boxes.heading(
            "Goals",
            "Work of several tasks. The planner drafts them, and each phase ends with your yes."));
    if (roles.of(caller).maySubmitTo(team.name())) {
      add(Boxes.row(Boxes.primary("New goal", () -> propose(caller, team))));
    }
    add(list, none);
    keepUp(() -> {
      GoalView.Page page = goals.list(caller, team.name(), false, after, PAGE_SIZE);
      items.showAll(page.goals());
      older.show(page.next());
      list.setVisible(items.isVisible());
      none.setVisible(!items.isVisible());
    });
    return "Goals · " + team.name();
  }

  private static Component draw(GoalView goal) {
    return Links.item(
        Links.goal(goal.team(), goal.id()),
        goal.title(),
        GoalParts.badge(goal),
        Texts.span("task-id", goal.id()),
        new Span(GoalParts.name(goal.phase())),
        Times.of(goal.updatedAt()));
  }

  private void propose(Caller caller, TeamView team) {
    TextArea text =
        Fields.prose(
            "What is to be achieved", "Say also how one can tell. The first line is the title.");
    text.setMinRows(6);
    text.setAutofocus(true);
    Live<Sizing> sizing = new Live<>("goal-sizing", GoalParts::sizing);
    Problem problem = new Problem();
    text.setValueChangeMode(ValueChangeMode.LAZY);
    text.addValueChangeListener(_ ->
        problem.attempt(() ->
            sizing.show(
                text.getValue().isBlank()
                    ? null
                    : goals.classify(caller, team.name(), text.getValue()))));
    Select<String> repository = Fields.choice("Repository", team.repositories(), name -> name);
    repository.setVisible(team.repositories().size() > 1);
    Tick split =
        new Tick(
            t("Split one brief into parts"),
            t("The text is a brief with Paths. Its parts, at most 8, run one after the other."),
            false);
    Confirmation.ofText(
            "New goal",
            "Propose the goal",
            falseAlarm ->
                UI.getCurrent()
                    .navigate(
                        Links.goal(
                            team.name(),
                            steering
                                .propose(
                                    caller,
                                    team.name(),
                                    text.getValue(),
                                    repository.getValue(),
                                    split.isTicked(),
                                    falseAlarm)
                                .id())),
            text,
            repository,
            split,
            sizing,
            problem)
        .open();
  }
}
