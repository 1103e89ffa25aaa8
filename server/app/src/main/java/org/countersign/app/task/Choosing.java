package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.decision.DecisionRecord;
import org.countersign.app.people.Caller;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Subject;
import org.countersign.core.decision.DecisionView;
import org.countersign.core.decision.DecisionView.Source;
import org.countersign.core.flow.Event;
import org.countersign.core.text.Words;
import org.jspecify.annotations.Nullable;

/** A person's word on a decision. It is for whoever may steer its task. */
@Service
public final class Choosing {
  private final Database database;
  private final Decisions decisions;
  private final Transitions transitions;
  private final HaltedTasks halts;
  private final TextScans scans;
  private final Waits waits;

  @Inject
  Choosing(
      Database database,
      Decisions decisions,
      Transitions transitions,
      HaltedTasks halts,
      TextScans scans,
      Waits waits) {
    this.waits = waits;
    this.database = database;
    this.decisions = decisions;
    this.transitions = transitions;
    this.halts = halts;
    this.scans = scans;
  }

  /** A hint for what to show. */
  public boolean isFor(Caller caller, DecisionView decision) {
    return decision.takesChoice()
        && database.call(
            caller.organisation(),
            tx -> {
              TeamId team = Access.team(tx, caller, decision.team());
              return Tasks.isSteeredBy(
                  tx, team, decision.task(), decisions.standing(tx, team), caller.actor());
            });
  }

  /** Takes an option's number, words of one's own, or both. A worker that asked goes on. */
  public DecisionView choose(
      Caller caller, String teamName, String id, @Nullable Integer option, @Nullable String text) {
    String words = Words.optional(text, "answer", 20_000);
    if (option == null && words.isEmpty()) {
      throw Refusal.badInput(
          "choice-missing", "Nothing is chosen.", "Name an option, or answer in your own words.");
    }
    TextScans.Scanned scanned = scans.scan(caller, teamName, "message", words);
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          DecisionRecord record = new DecisionRecord(team);
          DecisionView decision = record.rows().find(id);
          Task task = Task.find(tx, team.id(), decision.task());
          halts.requireNone(team, task);
          Subject subject = halts.subject(team, task);
          team.require(
              caller.actor(),
              task.row().submittedBy().equals(caller.person())
                  ? new Act.Submit(subject)
                  : new Act.Direct(subject));
          requireOpen(decision);
          if (option != null && (option < 1 || option > decision.options().size())) {
            throw Refusal.badInput(
                "option-unknown",
                "%s has no option %d.".formatted(decision.id(), option),
                "Name one from 1 to %d.".formatted(decision.options().size()));
          }
          List<String> flags = scanned.admit(team, caller, null);
          if (!flags.isEmpty()) {
            transitions.apply(team, task, Authority.SERVER, new Event.Flagged(flags));
          }
          record.decide(decision, caller.actor(), option, words);
          if (decision.source() == Source.QUESTION) {
            // By its number: the option's words are the bot's, and must not pass for the person's.
            String answer =
                option == null ? words : ("Option %d.".formatted(option) + "\n" + words).strip();
            transitions.apply(team, task, caller.actor(), new Event.Answered(answer));
          } else {
            waits.tellWaiting(tx, task);
          }
          return record.rows().find(id);
        });
  }

  static void requireOpen(DecisionView decision) {
    if (!decision.takesChoice()) {
      throw Refusal.refused(
          "decision-ended",
          "The decision %s is no longer open.".formatted(decision.id()),
          "To take another way, ask for changes to the task %s.".formatted(decision.task()));
    }
  }
}
