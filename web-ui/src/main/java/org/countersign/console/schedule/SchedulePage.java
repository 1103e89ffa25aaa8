package org.countersign.console.schedule;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Anchor;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.function.BiConsumer;
import org.countersign.app.authority.Rosters;
import org.countersign.app.people.Caller;
import org.countersign.app.schedule.Schedules;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.Members;
import org.countersign.console.page.Page;
import org.countersign.console.page.Problem;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.RosterView;
import org.countersign.core.schedule.ScheduleView;

/** A team's reminders and recurring briefs. */
@Dependent
@Route(value = "teams/:team/schedule", layout = Frame.class)
public final class SchedulePage extends Page {
  private static final long serialVersionUID = 1L;

  private final Schedules schedules;
  private final Rosters rosters;

  @Inject
  SchedulePage(Schedules schedules, Rosters rosters) {
    this.schedules = schedules;
    this.rosters = rosters;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    RosterView roster = rosters.get(caller, parameter(event, "team"));
    String team = roster.team();
    Problem problem = new Problem();
    Live<ScheduleView> rows = new Live<>("rows", each -> draw(caller, each, problem));
    Paragraph none = Texts.hint("Nothing is scheduled.");
    Div adding =
        Boxes.row(
            new Button(t("Add a reminder"), _ -> ask(caller, team, ScheduleView.Kind.REMINDER)),
            new Button(
                t("Add a recurring brief"), _ -> ask(caller, team, ScheduleView.Kind.BRIEF)));
    adding.setVisible(SignedIn.has(TeamRole.MEMBER, roster) || SignedIn.has(TeamRole.LEAD, roster));
    add(
        Boxes.heading(
            "Schedule",
            "A reminder comes to your inbox. A recurring brief is submitted in your name, and needs its review and approval like any other."),
        problem,
        Boxes.div("panel stack", rows, none, adding));
    keepUp(() -> {
      List<ScheduleView> all = schedules.list(caller, team);
      rows.showAll(all);
      none.setVisible(all.isEmpty());
    });
    return t("Schedule · %s", team);
  }

  private void ask(Caller caller, String team, ScheduleView.Kind kind) {
    new ScheduleDialog(schedules, kind).open(caller, team, this::refresh);
  }

  private Component draw(Caller caller, ScheduleView each, Problem problem) {
    Div name =
        Boxes.row(
            Texts.span("strong", each.id()),
            Tone.PLAIN.badge(
                each.kind() == ScheduleView.Kind.BRIEF ? "Recurring brief" : "Reminder"));
    if (each.state() == ScheduleView.State.PAUSED) {
      name.add(Tone.WARNING.badge("Paused"));
    }
    if (each.state() == ScheduleView.State.PROPOSED) {
      name.add(Tone.WARNING.badge("Proposed"));
    } else if (each.waiting()) {
      name.add(Tone.WARNING.badge("Due"));
    }
    Members facts =
        new Members()
            .with(t("When"), Boxes.row(Texts.code(each.when()), Texts.name(each.zone())))
            .with(t("Owner"), Texts.name(each.owner()));
    if (!each.next().isEmpty()) {
      facts.with(t("Next times"), ScheduleDialog.times(each.next(), each.zone()));
    }
    Div row =
        Boxes.div(
            "stack tight",
            Boxes.div(
                "row spread", name, each.mayChange() ? actions(caller, each, problem) : new Div()),
            Texts.prose(each.text().isEmpty() ? t("Its text is erased.") : each.title()),
            facts);
    ScheduleView.Firing last = each.last();
    if (last != null) {
      Div fired = ScheduleDialog.times(List.of(last.due()), each.zone());
      facts.with(
          t("Last time"),
          last.task() == null || last.problem() != null
              ? fired
              : Boxes.row(fired, new Anchor(Links.task(each.team(), last.task()), last.task())));
      if (last.problem() != null) {
        row.add(
            Tone.BAD.notice(
                "The last time was skipped",
                Texts.prose(Texts.withoutCommands(told(last.problem())))));
      }
    }
    if (each.kind() == ScheduleView.Kind.BRIEF && !each.text().isEmpty()) {
      // Whoever confirms a brief must see all of it.
      row.add(
          each.state() == ScheduleView.State.PROPOSED
              ? Texts.block(each.text())
              : new Fold(new Span(t("Brief")), () -> Texts.block(each.text())));
    }
    return row;
  }

  private Div actions(Caller caller, ScheduleView each, Problem problem) {
    Div actions = Boxes.row();
    BiConsumer<String, Runnable> offer =
        (label, act) ->
            actions.add(
                Boxes.action(
                    label,
                    each.id(),
                    () ->
                        problem.attempt(() -> {
                          act.run();
                          refreshAll();
                        })));
    if (each.waiting() && each.state() != ScheduleView.State.PROPOSED) {
      offer.accept("Mark as seen", () -> schedules.dismiss(caller, each.team(), each.id()));
    }
    switch (each.state()) {
      case ACTIVE -> offer.accept("Pause", () -> schedules.pause(caller, each.team(), each.id()));
      case PROPOSED ->
          offer.accept("Confirm", () -> schedules.resume(caller, each.team(), each.id()));
      case PAUSED -> offer.accept("Resume", () -> schedules.resume(caller, each.team(), each.id()));
      case ENDED, REMOVED -> {
        return actions;
      }
    }
    actions.add(Boxes.action("Remove", each.id(), () -> confirmRemoval(caller, each)));
    return actions;
  }

  private void confirmRemoval(Caller caller, ScheduleView each) {
    Runnable remove =
        () -> {
          schedules.remove(caller, each.team(), each.id());
          refreshAll();
        };
    new Confirmation(
            t("Remove %s?", each.id()),
            "Remove",
            remove,
            Texts.prose(t("It never fires again. The tasks that it has submitted go on.")))
        .destructive()
        .open();
  }
}
