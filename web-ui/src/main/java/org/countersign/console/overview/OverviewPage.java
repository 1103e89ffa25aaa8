package org.countersign.console.overview;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.task.Overviews;
import org.countersign.app.threat.ThreatViews;
import org.countersign.console.inbox.InboxPage;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.console.threat.ThreatsPage;
import org.countersign.core.request.InboxItem;
import org.countersign.core.task.Overview;
import org.countersign.core.task.TaskLine;
import org.countersign.core.threat.ThreatView;

/** What waits for the person, what runs, what it costs and what was refused. */
@Dependent
@Route(value = "", layout = Frame.class)
public final class OverviewPage extends Page {
  private static final long serialVersionUID = 1L;
  private static final int WAITING_LISTED = 6;

  private final Overviews overviews;
  private final People people;
  private final ThreatViews threats;

  @Inject
  OverviewPage(Overviews overviews, People people, ThreatViews threats) {
    this.overviews = overviews;
    this.people = people;
    this.threats = threats;
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Div welcome = Welcome.of(people.me(caller));
    Live<String> problems = new Live<>("stack tight", InboxPage::problem);
    Live<ThreatView.TurnedOff> relaxed = new Live<>("stack", ThreatsPage::turnedOff);
    Listing<InboxItem> waiting =
        new Listing<>(t("Waits for you"), t("Nothing is waiting for you."), InboxPage::draw);
    Anchor more = new Anchor(Links.INBOX);
    waiting.add(more);
    Listing<TaskLine> running =
        new Listing<>(t("Running"), t("No bot is at work."), OverviewPage::running);
    Listing<Overview.Team> costs = new Listing<>(t("Spend"), "", TeamSpend::of);
    Listing<Overview.Refused> refused =
        new Listing<>(
            t("Refused in the last seven days"),
            t("No gate, gateway or limit has refused anything."),
            OverviewPage::refused);
    Div all =
        Boxes.stack(
            Boxes.heading("Overview", "All your teams, as they stand now."),
            problems,
            relaxed,
            Boxes.div("overview", Boxes.stack(waiting, running), Boxes.stack(costs, refused)));
    add(welcome, all);
    keepUp(() -> {
      Overview overview = overviews.of(caller);
      welcome.setVisible(overview.teams().isEmpty());
      all.setVisible(!welcome.isVisible());
      problems.showAll(overview.problems());
      relaxed.show(threats.latelyTurnedOff(caller).orElse(null));
      int waits = overview.waiting().size();
      waiting.show(overview.waiting().subList(0, Math.min(waits, WAITING_LISTED)), waits);
      more.setText(t("See all %s in the inbox", waits));
      more.setVisible(waits > WAITING_LISTED);
      running.show(
          overview.running(), overview.teams().stream().mapToInt(Overview.Team::running).sum());
      costs.show(overview.teams(), 0);
      refused.show(overview.refused(), 0);
    });
    return "Overview";
  }

  private static Component running(TaskLine task) {
    return Links.item(
        Links.task(task.team(), task.id()),
        task.objective(),
        Tone.badge(task.state()),
        Texts.span("task-id", task.id()),
        Texts.span("team", task.team()),
        Texts.span("reason", told(task.reason())));
  }

  private static Component refused(Overview.Refused refused) {
    return Links.item(
        Links.task(refused.team(), refused.task()),
        told(refused.reason()),
        Tone.WARNING.badge(Texts.label(refused.kind())),
        Texts.span("task-id", refused.task()),
        Texts.span("team", refused.team()),
        Times.of(refused.time()));
  }
}
