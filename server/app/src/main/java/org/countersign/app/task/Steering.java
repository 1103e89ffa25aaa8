package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.countersign.app.Service;
import org.countersign.app.jobs.Lease;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.people.Caller;
import org.countersign.app.run.RunRecords;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Frozen;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.flow.Event;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;

/** What a person does to a task. */
@Service
public final class Steering {
  private static final Pattern COMMIT = Pattern.compile("[0-9a-fA-F]{7,40}");
  private static final int LONGEST_TEXT = 20_000;

  private final Database database;
  private final Ledger ledger;
  private final Transitions transitions;
  private final RunRecords runs;

  @Inject
  Steering(Database database, Ledger ledger, Transitions transitions, RunRecords runs) {
    this.database = database;
    this.ledger = ledger;
    this.transitions = transitions;
    this.runs = runs;
  }

  /** Approves that commit and no other. The merge follows. */
  public TaskView approve(Caller caller, String team, String id, String commit) {
    if (!COMMIT.matcher(commit.strip()).matches()) {
      throw Refusal.badInput(
          "commit-invalid",
          "'%s' does not name a commit.".formatted(Printable.clip(commit, 80)),
          "Give the id of the commit that you read, or its first 7 digits or more.");
    }
    return act(caller, team, id, Act.Approve::new, (_, _) -> new Event.Approved(commit.strip()));
  }

  public TaskView requestChanges(Caller caller, String team, String id, String message) {
    Event.Act event = new Event.ChangesRequested(words(message, "message"));
    return act(caller, team, id, Act.Direct::new, (_, _) -> event);
  }

  public TaskView answer(Caller caller, String team, String id, String text) {
    Event.Act event = new Event.Answered(words(text, "answer"));
    return act(caller, team, id, Act.Direct::new, (_, _) -> event);
  }

  public TaskView cancel(Caller caller, String team, String id) {
    return act(caller, team, id, Act.Direct::new, (_, _) -> new Event.Cancelled());
  }

  /** Goes on under the team's policy of today, since a change to that is the usual remedy. */
  public TaskView retry(Caller caller, String team, String id) {
    return act(caller, team, id, Act.Direct::new, Steering::retryUnderCurrentPolicy);
  }

  private static Event.Act retryUnderCurrentPolicy(Tx tx, Task task) {
    String old = task.row().frozen().policy();
    TeamSpec policy = Access.row(tx, task.team()).policy();
    RepositorySpec now = policy.repository(task.row().repository());
    if (task.row().progress().authorised() != null && !sameTarget(now, task.repository(tx))) {
      // An authorised merge is settled with the remote for which it was authorised.
      return new Event.Retried(old, false);
    }
    String digest = Frozen.keep(tx, task.team(), policy);
    task.row().adoptPolicy(digest);
    return new Event.Retried(digest, !digest.equals(old));
  }

  private static boolean sameTarget(RepositorySpec one, RepositorySpec other) {
    return one.url().equals(other.url())
        && Objects.equals(one.branch(), other.branch())
        && one.deliver() == other.deliver();
  }

  private TaskView act(
      Caller caller,
      String teamName,
      String id,
      Function<Set<TeamRole>, Act> act,
      BiFunction<Tx, Task, Event.Act> event) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          LockedLedger locked = ledger.lock(tx, team);
          Access.require(tx, caller, team, act);
          Task task = Task.find(tx, team, id);
          TaskRow row = task.row();
          transitions.apply(tx, locked, task, caller.actor(), event.apply(tx, task));
          // Whatever job was at work was so for the state before.
          Lease.end(tx, row.id());
          runs.giveUp(tx, locked, row.chain(), row.id(), RunView.Status.CANCELLED);
          return TaskViews.of(tx, task);
        });
  }

  private static String words(String typed, String what) {
    String text = Printable.storable(TextFile.normalise(typed)).strip();
    if (text.isEmpty() || text.length() > LONGEST_TEXT) {
      throw Refusal.badInput(
          "text-invalid",
          "The %s is %s."
              .formatted(what, text.isEmpty() ? "empty" : "longer than 20,000 characters"),
          "Say briefly what the worker should do.");
    }
    return text;
  }
}
