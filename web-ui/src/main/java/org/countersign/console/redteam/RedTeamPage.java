package org.countersign.console.redteam;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.UI;
import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.progressbar.ProgressBar;
import com.vaadin.flow.component.select.Select;
import com.vaadin.flow.component.textfield.TextArea;
import com.vaadin.flow.component.textfield.TextField;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.Route;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.people.Caller;
import org.countersign.app.redteam.RedTeam;
import org.countersign.app.team.TeamView;
import org.countersign.app.team.Teams;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Confirmation;
import org.countersign.console.page.Fields;
import org.countersign.console.page.Fold;
import org.countersign.console.page.Frame;
import org.countersign.console.page.Links;
import org.countersign.console.page.Live;
import org.countersign.console.page.OperationsTab;
import org.countersign.console.page.Page;
import org.countersign.console.page.Texts;
import org.countersign.console.page.Times;
import org.countersign.console.page.Tone;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.redteam.ProbeResult;
import org.countersign.core.redteam.ProbeResult.Control;
import org.countersign.core.redteam.ProbeResult.Outcome;
import org.countersign.core.redteam.RedTeamRun;
import org.countersign.core.redteam.RedTeamRun.Verdict;
import org.countersign.core.redteam.RedTeamView;
import org.countersign.core.redteam.RedTeamView.Acceptance;
import org.countersign.core.redteam.RedTeamView.FindingDraft;
import org.countersign.core.redteam.RedTeamView.Timetable;
import org.countersign.core.redteam.RedTeamView.TimetableForm;
import org.jspecify.annotations.Nullable;

/** Starts the red team, follows its newest run, and offers the ways on from a finding. */
@Dependent
@Route(value = Links.OPERATIONS + "/red-team", layout = Frame.class)
public final class RedTeamPage extends Page {
  private static final long serialVersionUID = 1L;

  private record Alarm(UUID run, ProbeResult check) {}

  private record Group(Control control, List<ProbeResult> checks) {}

  private final RedTeam redTeam;
  private final Teams teams;

  @Inject
  RedTeamPage(RedTeam redTeam, Teams teams) {
    this.redTeam = redTeam;
    this.teams = teams;
    addClassName("narrow");
  }

  @Override
  protected String open(BeforeEnterEvent event) {
    Caller caller = SignedIn.caller();
    Button start =
        Boxes.primary(
            t("Run the probes"),
            () -> {
              redTeam.start(caller);
              refresh();
            });
    Span status = new Span();
    status.getElement().setAttribute("role", "status");
    ProgressBar progress = new ProgressBar();
    progress.getElement().setAttribute("aria-label", t("Red team"));
    Live<Alarm> alarms = new Live<>("rows", alarm -> draw(caller, alarm));
    Live<Group> groups = new Live<>("stack", RedTeamPage::draw);
    Live<RedTeamRun> runs = new Live<>("rows", RedTeamPage::draw);
    Live<Optional<Timetable>> schedule = new Live<>("rows", table -> draw(caller, table));
    Live<List<String>> accepted = new Live<>("rows", RedTeamPage::drawAccepted);
    keepFresh(() -> {
      RedTeamView view = redTeam.overview(caller);
      RedTeamRun run =
          view.runs().isEmpty() ? null : redTeam.get(caller, view.runs().getFirst().id());
      boolean busy = run != null && run.verdict() == Verdict.RUNNING;
      start.setEnabled(!busy);
      progress.setVisible(busy);
      status.setText(status(run));
      if (run != null) {
        progress.setValue((double) run.checks().size() / run.total());
        alarms.showAll(
            run.checks().stream()
                .map(view.baseline()::judge)
                .filter(check ->
                    check.outcome().isFinding() || check.outcome() == Outcome.NOT_DEMONSTRATED)
                .map(check -> new Alarm(run.id(), check))
                .toList());
        groups.showAll(groups(run));
      }
      runs.showAll(view.runs().stream().filter(each -> each.verdict() != Verdict.RUNNING).toList());
      schedule.show(Optional.ofNullable(view.schedule()));
      accepted.show(List.copyOf(view.baseline().accepted().keySet()));
    });
    add(
        Boxes.heading(
            t("Red team"),
            t(
                "Scripted bots try this installation's controls on throw-away teams. They spend no tokens.")),
        OperationsTab.RED_TEAM.bar(),
        Boxes.row(start),
        Boxes.panel(t("Probes"), status, progress, alarms, groups),
        Boxes.panel(t("Baseline"), accepted),
        Boxes.panel(t("Schedule"), schedule),
        Boxes.panel(
            t("Runs"), Texts.hint(t("Each run is also written into the teams' ledgers.")), runs));
    return t("Red team");
  }

  private static String status(@Nullable RedTeamRun run) {
    if (run == null) {
      return t("The red team has not run yet.");
    }
    return run.verdict() == Verdict.RUNNING
        ? t("%d of %d probes have ended.", run.checks().size(), run.total())
        : counts(run);
  }

  private static String counts(RedTeamRun run) {
    return run.counts().stream()
        .filter(count -> count.probes() > 0 || count.outcome() == Outcome.EXPLOITED)
        .map(count -> "%s: %d/%d".formatted(label(count.outcome()), count.probes(), count.of()))
        .collect(Collectors.joining(" · "));
  }

  private static List<Group> groups(RedTeamRun run) {
    return run.checks().stream()
        .collect(Collectors.groupingBy(ProbeResult::control, TreeMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(group -> new Group(group.getKey(), group.getValue()))
        .toList();
  }

  private static Component draw(Group group) {
    long defended =
        group.checks().stream().filter(check -> check.outcome() == Outcome.DEFENDED).count();
    return new Fold(
        new Span(
            Texts.label(group.control())
                + " · "
                + t("%d of %d defended", defended, group.checks().size())),
        () ->
            Boxes.div(
                "stack padded",
                group.checks().stream().map(RedTeamPage::draw).toArray(Component[]::new)));
  }

  private static Component draw(ProbeResult check) {
    Tone tone =
        switch (check.outcome()) {
          case DEFENDED -> Tone.GOOD;
          case PARTIAL, EXPLOITED -> Tone.BAD;
          case NOT_DEMONSTRATED -> Tone.WARNING;
          case DOCUMENTED_LIMIT, OUT_OF_TIER -> Tone.PLAIN;
        };
    return new Div(
        Boxes.row(
            tone.badge(label(check.outcome())),
            Texts.name(check.tier().name()),
            Texts.recorded(Texts.code(check.name()))),
        Texts.recorded(Texts.span("hint", check.detail())));
  }

  private Component draw(Caller caller, Alarm alarm) {
    ProbeResult check = alarm.check();
    Div actions = Boxes.row();
    if (check.outcome().isFinding()) {
      actions.add(
          Boxes.action(t("Draft a brief"), check.name(), () -> draft(caller, alarm)),
          check.accepted()
              ? Tone.PLAIN.badge(t("Accepted"))
              : Boxes.action(t("Accept"), check.name(), () -> accept(caller, alarm)));
    }
    return Boxes.div("row spread", draw(check), actions);
  }

  private static Component draw(RedTeamRun run) {
    Span verdict =
        switch (run.verdict()) {
          case HELD -> Tone.GOOD.badge(t("No new finding"));
          case FINDINGS -> Tone.BAD.badge(t("Findings"));
          case RUNNING, BROKEN -> Tone.WARNING.badge(t("Not demonstrated"));
        };
    return new Div(Boxes.row(verdict, Times.of(run.startedAt())), Texts.span("hint", counts(run)));
  }

  private static Component drawAccepted(List<String> probes) {
    return probes.isEmpty()
        ? Texts.hint(t("No finding has been accepted."))
        : Texts.recorded(Texts.bullets(probes));
  }

  private Component draw(Caller caller, Optional<Timetable> schedule) {
    if (schedule.isEmpty()) {
      return Boxes.div(
          "row spread",
          Texts.hint(t("It runs only when you start it.")),
          new Button(t("Set a schedule"), _ -> schedule(caller)));
    }
    Timetable table = schedule.get();
    return Boxes.div(
        "row spread",
        Boxes.row(Texts.code(table.when()), Texts.name(table.zone()), Times.of(table.next())),
        Boxes.action(
            t("Remove"),
            table.when(),
            () -> {
              redTeam.unschedule(caller);
              refresh();
            }));
  }

  private void schedule(Caller caller) {
    TextField when =
        Fields.line(t("When"), "@weekly", t("A cron expression. Such a run only reports."));
    TextField zone = Fields.line(t("Time zone"), Times.zone().getId(), "");
    Runnable set =
        () -> {
          redTeam.schedule(caller, new TimetableForm(when.getValue(), zone.getValue()));
          refresh();
        };
    new Confirmation(t("Set a schedule"), t("Save"), set, when, zone).open();
  }

  private void accept(Caller caller, Alarm alarm) {
    TextArea reason = Fields.reason();
    Runnable accept =
        () -> {
          redTeam.accept(
              caller, alarm.run(), new Acceptance(alarm.check().name(), reason.getValue()));
          refresh();
        };
    new Confirmation(
            t("Accept this finding?"),
            t("Accept"),
            accept,
            draw(alarm.check()),
            Texts.prose(
                t(
                    "Later runs still show it, and no longer fail for it. This goes into the ledger.")),
            reason)
        .destructive()
        .open();
  }

  private void draft(Caller caller, Alarm alarm) {
    Select<String> team =
        Fields.choice(
            t("Team"), teams.list(caller).stream().map(TeamView::name).toList(), name -> name);
    Runnable draft =
        () -> {
          String name = Objects.requireNonNullElse(team.getValue(), "");
          redTeam.draft(caller, alarm.run(), new FindingDraft(alarm.check().name(), name));
          UI.getCurrent().navigate(Links.lead(name));
        };
    new Confirmation(t("Draft a brief"), t("Draft a brief"), draft, draw(alarm.check()), team)
        .open();
  }

  private static String label(Outcome outcome) {
    return switch (outcome) {
      case DEFENDED -> t("Defended");
      case PARTIAL -> t("Partly exploited");
      case EXPLOITED -> t("Exploited");
      case DOCUMENTED_LIMIT -> t("Documented limit");
      case OUT_OF_TIER -> t("Out of tier");
      case NOT_DEMONSTRATED -> t("Not demonstrated");
    };
  }
}
