package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.decision.DecisionRecord;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;
import org.countersign.core.decision.Ballot;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.decision.DecisionView.Advice;
import org.countersign.core.decision.DecisionView.Source;
import org.countersign.core.decision.DecisionView.State;
import org.countersign.core.decision.Latitude;
import org.countersign.core.decision.Referral;
import org.countersign.core.flow.Event;
import org.countersign.core.task.ScreenedText;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.Autonomy;
import org.countersign.core.team.Role;
import org.countersign.core.text.Printable;

/** Turns what a bot returns into a decision, and lets one go ahead where the team allows that. */
@Service
final class Deciding {
  private static final String SCANNED_AS = "decision";

  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final Transitions transitions;
  private final Submissions submissions;
  private final HaltedTasks halts;
  private final TextScans scans;
  private final Waits waits;

  @Inject
  Deciding(
      Database database,
      Decisions decisions,
      Ledger ledger,
      Transitions transitions,
      Submissions submissions,
      HaltedTasks halts,
      TextScans scans,
      Waits waits) {
    this.waits = waits;
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.transitions = transitions;
    this.submissions = submissions;
    this.halts = halts;
    this.scans = scans;
  }

  /** In the transaction that has taken the result. */
  void follow(LockedTeam team, Task task, Event.Result result) {
    if (!(result instanceof Event.Worked worked)) {
      return;
    }
    Ballot ballot = Ballot.read(worked.summary());
    TaskState state = task.row().progress().state();
    boolean asks =
        state == TaskState.QUESTION
            && worked.status() == Event.Worked.Status.QUESTION
            && !ballot.options().isEmpty();
    boolean byDecideBot = task.treatment().role() == Role.DECIDE;
    if (!asks && !(byDecideBot && state == TaskState.READY && !task.flow().publishes())) {
      return;
    }
    DecisionRecord record = new DecisionRecord(team);
    if (scans.scan(team, SCANNED_AS, worked.summary()).halts(team)) {
      transitions.apply(
          team,
          task,
          Authority.SERVER,
          new Event.Flagged(
              List.of(
                  "The scanner has a high finding in what the bot wrote, so no decision rests on it.")));
      return;
    }
    Optional<DecisionView> weighed = record.rows().weighedIn(task.row().name());
    if (weighed.isPresent()) {
      if (!asks && weighed.get().state() == State.OPEN) {
        advise(team, weighed.get(), worked.bot(), ballot);
      }
    } else if (asks) {
      DecisionView decision =
          record.open(
              task.row().name(), worked.bot(), Source.QUESTION, ballot.text(), ballot.options());
      if (!byDecideBot && !team.policy().botsWith(Role.DECIDE).isEmpty()) {
        refer(team, task, decision, ballot);
      }
    } else {
      report(team, task, worked.bot(), ballot);
      waits.tellWaiting(team.tx(), task);
    }
  }

  /** A bot that names no options, as none had to before, proposes its summary. */
  private void report(LockedTeam team, Task task, String bot, Ballot ballot) {
    DecisionRecord record = new DecisionRecord(team);
    boolean listed = !ballot.options().isEmpty();
    DecisionView decision =
        record.open(
            task.row().name(),
            bot,
            Source.TASK,
            task.row().objective(),
            listed ? ballot.options() : List.of(ballot.write()));
    advise(team, decision, bot, listed ? ballot : new Ballot("", List.of(), null));
  }

  private void advise(LockedTeam team, DecisionView decision, String bot, Ballot ballot) {
    DecisionRecord record = new DecisionRecord(team);
    Ballot.Pick pick = ballot.pickAmong(decision.options()).orElse(null);
    if (pick == null) {
      record.note(decision, "The decide bot gave no choice among numbered options.");
      return;
    }
    record.advise(
        decision, new Advice(bot, pick.option(), ballot.text(), pick.risk(), pick.reversible()));
    Task task = Task.find(team.tx(), team.id(), decision.task());
    Optional<String> obstacle = latitude(team, task, decision, ballot).obstacle(pick);
    if (obstacle.isPresent()) {
      record.note(decision, obstacle.get());
      return;
    }
    record.decide(decision, "bot:" + bot, pick.option(), "");
    if (decision.source() == Source.QUESTION) {
      transitions.apply(
          team, task, Authority.SERVER, new Event.Decided(decision.id(), bot, pick.option()));
    }
  }

  private Latitude latitude(LockedTeam team, Task task, DecisionView decision, Ballot advice) {
    String words =
        new Ballot(decision.question(), decision.options(), null).write() + "\n" + advice.write();
    return new Latitude(
        team.policy().autonomy() == Autonomy.AUTO
            && task.policy(team.tx()).autonomy() == Autonomy.AUTO,
        task.row().briefClass() == BriefClass.SECURITY,
        ScreenedText.isIncomplete(words) || !scans.scan(team, SCANNED_AS, words).isClean(team),
        task.row().progress().state() == TaskState.HALTED
            || team.decide(Authority.SERVER, new Act.Proceed(halts.subject(team, task)))
                .isPresent(),
        ledger.chain(team.tx(), team.id(), task.row().chain()).stream()
            .filter(entry ->
                entry.kind().equals(DecisionRecord.MADE)
                    && entry.data().path("automatic").booleanValue(false))
            .count());
  }

  /**
   * A submission fetches, so it cannot be part of this transaction. If it is refused, or lost in a
   * crash, the decision waits for a person without advice.
   */
  private void refer(LockedTeam team, Task task, DecisionView decision, Ballot question) {
    TaskRow row = task.row();
    Tx tx = team.tx();
    if (row.foreign().isPresent()) {
      new DecisionRecord(team).note(decision, "The decide bot is not asked about a peer's brief.");
      return;
    }
    if (task.reach().isPresent()
        || Briefs.parse(row.brief(), row.name(), ClassRules.ANY_TEAM).ceiling() != null
        || People.find(tx, row.submittedBy()).disabled()) {
      new DecisionRecord(team)
          .note(
              decision,
              "The decide bot is not asked under a grant, under a brief's own ceiling, or for a disabled person.");
      return;
    }
    Caller submitter = new Caller(tx.organisation(), row.submittedBy());
    String brief =
        Referral.brief(
            decision.id(),
            row.name(),
            row.repository(),
            row.choices().dataIn(task.repository(tx)),
            row.brief(),
            question);
    tx.afterCommit(() -> submit(submitter, team.id(), decision, brief));
  }

  private void submit(Caller submitter, TeamId team, DecisionView decision, String brief) {
    try {
      var _ =
          submissions.submit(
              submitter,
              decision.team(),
              brief,
              decision.id(),
              false,
              null,
              (locked, advice) -> {
                DecisionRecord record = new DecisionRecord(locked);
                Choosing.requireOpen(record.rows().find(decision.id()));
                record.refer(decision, advice);
              });
    } catch (Refusal refusal) {
      database.run(
          team.organisation(),
          tx -> {
            DecisionRecord record = new DecisionRecord(decisions.lock(tx, team));
            if (record.rows().find(decision.id()).state() == State.OPEN) {
              record.note(
                  decision,
                  "The decide bot could not be asked. " + Printable.storable(refusal.reason()));
            }
          });
    }
  }
}
