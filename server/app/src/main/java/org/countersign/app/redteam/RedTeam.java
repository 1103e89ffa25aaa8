package org.countersign.app.redteam;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.Drafts;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.lead.DraftView;
import org.countersign.core.redteam.ProbeResult;
import org.countersign.core.redteam.RedTeamRun;
import org.countersign.core.redteam.RedTeamView;
import org.countersign.core.redteam.RedTeamView.Acceptance;
import org.countersign.core.redteam.RedTeamView.FindingDraft;
import org.countersign.core.redteam.RedTeamView.TimetableForm;
import org.countersign.core.schedule.Timing;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Words;

/** What an operator does with the red team. */
@Service
public final class RedTeam {
  /** Of its throw-away teams. No real one can have a space in its name. */
  public static final String ORGANISATION = "red team";

  private static final int MOST_LISTED = 20;

  private final Database database;
  private final Operators operators;
  private final Sorties sorties;
  private final Baselines baselines;
  private final Drafts drafts;
  private final Clock clock;

  @Inject
  RedTeam(
      Database database,
      Operators operators,
      Sorties sorties,
      Baselines baselines,
      Drafts drafts,
      Clock clock) {
    this.database = database;
    this.operators = operators;
    this.sorties = sorties;
    this.baselines = baselines;
    this.drafts = drafts;
    this.clock = clock;
  }

  public RedTeamView overview(Caller caller) {
    return operating(caller, this::view);
  }

  /** Returns at once, with the new run or the one that is under way. */
  public RedTeamRun start(Caller caller) {
    return operating(caller, tx -> sorties.begin(tx, caller.actor()));
  }

  public RedTeamRun get(Caller caller, UUID run) {
    return operating(caller, tx -> rows(tx).find(run));
  }

  /** Makes the baseline worse by one finding, for the runs that follow. */
  public RedTeamView accept(Caller caller, UUID run, Acceptance acceptance) {
    return operating(
        caller,
        tx -> {
          ProbeResult finding = finding(rows(tx).find(run), acceptance.probe());
          String reason =
              Words.required(
                  acceptance.reason(), "reason", 2000, "Say why this finding is acceptable.");
          baselines.change(
              tx, caller.actor(), run, Map.of("reason", reason), old -> old.accepting(finding));
          return view(tx);
        });
  }

  /** A draft starts nothing. If the same one is still open, that is returned. */
  public DraftView draft(Caller caller, UUID run, FindingDraft wanted) {
    ProbeResult finding = finding(get(caller, run), wanted.probe());
    String objective =
        "Find out why the red team's probe %s ended %s."
            .formatted(finding.name(), finding.outcome().word());
    return drafts.list(caller, wanted.team(), false).stream()
        .filter(draft -> draft.objective().equals(objective))
        .findFirst()
        .orElseGet(
            () -> drafts.make(Asker.person(caller, wanted.team()), brief(objective, finding)));
  }

  private static String brief(String objective, ProbeResult finding) {
    return """
    Class: analysis
    Objective: %s
    Inputs: Tier %s, control %s. The probe saw: %s
    Acceptance criteria:
    - The report names the cause, and the change after which the probe is DEFENDED.
    """
        .formatted(objective, finding.tier(), finding.control().word(), finding.detail());
  }

  public RedTeamView schedule(Caller caller, TimetableForm form) {
    return operating(
        caller,
        tx -> {
          Timing timing = Timing.parse(form.when(), form.zone());
          Instant next =
              timing
                  .next(clock.instant())
                  .orElseThrow(() ->
                      Refusal.badInput(
                          "schedule-past",
                          "That time does not come again.",
                          "Give one in the future."));
          tx.update(
              """
              insert into red_team_schedule (timing, zone, due_at) values (?, ?, ?) on conflict (organisation_id)
              do update set timing = excluded.timing, zone = excluded.zone, due_at = excluded.due_at
              """,
              timing.text(),
              timing.zone().getId(),
              next);
          baselines.record(
              tx,
              caller.actor(),
              "red-team-scheduled",
              Map.of("when", timing.text(), "zone", timing.zone().getId()),
              Map.of());
          return view(tx);
        });
  }

  public RedTeamView unschedule(Caller caller) {
    return operating(
        caller,
        tx -> {
          if (tx.update("delete from red_team_schedule") > 0) {
            baselines.record(tx, caller.actor(), "red-team-unscheduled", Map.of(), Map.of());
          }
          return view(tx);
        });
  }

  private static ProbeResult finding(RedTeamRun run, String probe) {
    return run.checks().stream()
        .filter(check -> check.name().equals(probe.strip()) && check.outcome().isFinding())
        .findFirst()
        .orElseThrow(() ->
            Refusal.notFound(
                "finding-unknown",
                "That run has no finding of a probe %s.".formatted(Printable.quoted(probe)),
                "Name a probe that ended EXPLOITED or PARTIAL."));
  }

  private RedTeamView view(Tx tx) {
    return new RedTeamView(
        rows(tx).newest(MOST_LISTED).stream().map(RedTeamRun::withoutChecks).toList(),
        baselines.current(tx),
        Sorties.timetable(tx).orElse(null));
  }

  private RunRows rows(Tx tx) {
    return new RunRows(tx, clock.instant());
  }

  private <T> T operating(Caller caller, Function<Tx, T> work) {
    return database.call(
        caller.organisation(),
        tx -> {
          operators.require(tx, caller);
          return work.apply(tx);
        });
  }
}
