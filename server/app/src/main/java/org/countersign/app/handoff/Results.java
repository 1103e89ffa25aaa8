package org.countersign.app.handoff;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.post.StoredEnvelopes;
import org.countersign.app.quarantine.Quarantine;
import org.countersign.app.quarantine.Sending;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.HandedTasks;
import org.countersign.app.task.Tasks;
import org.countersign.app.team.Access;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.evidence.Disclosure;
import org.countersign.core.handoff.Handed;
import org.countersign.core.handoff.ResultOrder;
import org.countersign.core.handoff.ResultPreview;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;

/** A lead tells a peer what became of its brief. */
@Service
public final class Results {
  private static final int LONGEST_REPORT = 20_000;

  /** A task, and the peer's envelope that made it. */
  private record Job(HandedTasks.Outcome task, Envelope asked) {
    Body.Brief brief() {
      return (Body.Brief) asked.body();
    }
  }

  /** What goes back of a merged task. */
  private record Change(CommitId commit, Body.Result body, List<String> files) {}

  private final Database database;
  private final Tasks tasks;
  private final HandedTasks handed;
  private final StoredEnvelopes envelopes;
  private final Sending sending;
  private final Quarantine quarantine;

  @Inject
  Results(
      Database database,
      Tasks tasks,
      HandedTasks handed,
      StoredEnvelopes envelopes,
      Sending sending,
      Quarantine quarantine) {
    this.database = database;
    this.tasks = tasks;
    this.handed = handed;
    this.envelopes = envelopes;
    this.sending = sending;
    this.quarantine = quarantine;
  }

  /** Sends nothing. */
  public ResultPreview preview(Caller caller, String teamName, String id) {
    Job job = job(caller, teamName, id);
    String peer = job.task().handed().peer();
    DataClass data = tasks.dataClassOf(caller, teamName, id);
    try {
      Change change = change(caller, teamName, job);
      String evidence = change.body().evidence();
      return new ResultPreview(
          peer,
          data,
          change.commit(),
          null,
          change.body().verdict(),
          change.files(),
          evidence == null ? List.of() : Disclosure.of(evidence.getBytes(UTF_8)));
    } catch (Refusal why) {
      return new ResultPreview(peer, data, null, why.getMessage(), null, List.of(), List.of());
    }
  }

  public EnvelopeView send(Caller caller, String teamName, String id, ResultOrder order) {
    sending.requireSender(caller, teamName);
    Job job = job(caller, teamName, id);
    String commit = order.commit();
    String report = order.report();
    Body.Result body;
    if (commit != null && report == null) {
      body = named(change(caller, teamName, job), commit);
    } else if (report != null && commit == null) {
      body = report(job, report);
    } else {
      throw Refusal.badInput(
          "result-unclear", "A result is either a commit or a report.", "Give one of the two.");
    }
    StoredEnvelope sent =
        sending.send(
            caller,
            teamName,
            new Sending.Outgoing(
                job.task().handed().peer(),
                body,
                tasks.dataClassOf(caller, teamName, id),
                job.asked().dialect() == Dialect.WOUF ? null : job.asked().id(),
                job.task().subject()),
            order.falseAlarm());
    return quarantine.get(caller, teamName, sent.name());
  }

  /** The name of the envelope that made this task, such as E-7. */
  public String envelopeOf(Caller caller, String teamName, Handed from) {
    return database.call(
        caller.organisation(), tx -> stored(tx, Access.team(tx, caller, teamName), from).name());
  }

  private Job job(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          HandedTasks.Outcome task = handed.outcome(tx, team, id);
          return new Job(task, envelopes.open(tx, team, stored(tx, team, task.handed())));
        });
  }

  private StoredEnvelope stored(Tx tx, TeamId team, Handed from) {
    return envelopes.find(tx, team, from.peer(), true, from.envelope()).orElseThrow();
  }

  private Change change(Caller caller, String teamName, Job job) {
    String id = job.task().id();
    HandedTasks.Merged merged = job.task().merged();
    if (merged == null) {
      throw Refusal.refused(
          "not-merged",
          "No change of %s has been approved and merged.".formatted(id),
          "Wait for that, or send a report.");
    }
    if (job.asked().dialect() == Dialect.WOUF) {
      String verdict =
          "ready %s %s".formatted(merged.delivery().branch(), merged.delivery().commit());
      return new Change(
          merged.head(), new Body.Result(job.brief().task(), verdict, null, null), List.of());
    }
    // On a later base, the bundle would give away all that the team has committed since.
    if (!merged.base().hex().equals(job.brief().base())) {
      throw Refusal.refused(
          "base-left",
          "The change of %s builds on %s, and that is not the base of the peer's brief."
              .formatted(id, merged.base().shortId()),
          "Send a report, and agree with the peer on a newer base.");
    }
    HandedTasks.Parcel parcel = handed.parcel(caller, teamName, id, merged);
    return new Change(
        merged.head(),
        new Body.Result(
            job.brief().task(),
            ReturnedChanges.APPROVED + merged.head(),
            parcel.bundle(),
            parcel.evidence(),
            merged.salt()),
        parcel.files());
  }

  private static Body.Result named(Change change, String commit) {
    if (!change.commit().isNamedBy(commit)) {
      throw Refusal.refused(
          "commit-mismatch",
          "The approved commit is %s, and you have named another."
              .formatted(change.commit().shortId()),
          "Look at the result again.");
    }
    return change.body();
  }

  private static Body.Result report(Job job, String typed) {
    TaskState state = job.task().state();
    if (state.isMoving()) {
      throw Refusal.refused(
          "wrong-state",
          "%s is still under way.".formatted(job.task().id()),
          "Report once it has stopped.");
    }
    String text = Printable.storable(typed).strip();
    if (text.isEmpty() || text.length() > LONGEST_REPORT) {
      throw Refusal.badInput(
          "report-invalid",
          "A report has 1 to 20,000 characters.",
          "Say what the peer should know.");
    }
    String verdict =
        job.asked().dialect() == Dialect.WOUF ? "blocked " + text : state.word() + ": " + text;
    return new Body.Result(job.brief().task(), verdict, null, null);
  }
}
