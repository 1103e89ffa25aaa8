package org.countersign.console.spend;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.budget.OrganisationBudgets;
import org.countersign.app.budget.Spending;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.People;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.budget.SpendReport;

/** A team's budgets, and its spend by day, bot and task. */
@Dependent
@Route(value = "teams/:team/spend", layout = Frame.class)
public final class SpendPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int DAYS = 30;

  private final Spending spending;
  private final OrganisationBudgets budgets;
  private final People people;

  @Inject
  SpendPage(Spending spending, OrganisationBudgets budgets, People people) {
    this.spending = spending;
    this.budgets = budgets;
    this.people = people;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    SpendReport report = spending.report(caller, parameter(event, "team"), DAYS);
    String team = report.team();
    Live<SpendReport.Standing> caps =
        new Live<>(
            "stack tight",
            cap ->
                Charts.line(
                    Texts.span("strong", title(cap)),
                    cap.percent() / 100.0,
                    cap.warning() ? "near" : "",
                    told(cap.standing()) + " (" + cap.percent() + "%)"));
    caps.showAll(report.caps());
    Div change =
        Boxes.div(
            "row spread",
            Texts.hint(
                "Days and months are those of UTC. The team file sets the team's caps and its bots'."));
    if (people.me(caller).has(OrganisationRole.ADMIN)) {
      change.add(
          new Button(
              t("Set the organisation's cap"),
              _ ->
                  CapDialog.open(
                      budgets, () -> caps.showAll(spending.report(caller, team, 1).caps()))));
    }
    add(
        Boxes.heading(
            "Spend",
            t(
                "In the last %d days: %s.",
                DAYS, Charts.amount(report.total().tokens(), report.total().cost()))),
        Boxes.panel("Budgets", caps, change));
    if (report.total().tokens() > 0) {
      Charts charts = new Charts(report.total().cost().signum() > 0);
      add(
          Boxes.panel("By day", charts.columns(report.byDay())),
          Boxes.panel("By bot", charts.lines(report.byBot(), bot -> Texts.span("", bot))),
          Boxes.panel(
              "The dearest tasks",
              charts.lines(report.byTask(), task -> new Anchor(Links.task(team, task), task))));
    }
    return "Spend · " + team;
  }

  /** Such as "Per day". */
  public static String title(SpendReport.Standing cap) {
    return told(Texts.sentence(cap.name().replaceFirst("_", " ")));
  }
}
