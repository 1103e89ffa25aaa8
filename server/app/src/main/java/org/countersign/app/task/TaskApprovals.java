package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Eyes;
import org.countersign.core.authority.FourEyes;
import org.countersign.core.authority.Spent;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Statements;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.evidence.TaskChain;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.flow.Transition;
import org.countersign.core.request.ApprovalView;
import org.countersign.core.task.ScreenedText;
import org.countersign.core.task.TaskView;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Words;
import org.jspecify.annotations.Nullable;

/** A person's yes to a commit. */
@Service
public final class TaskApprovals {
  private static final Pattern COMMIT = Pattern.compile("[0-9a-fA-F]{7,40}");

  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final Transitions transitions;
  private final HaltedTasks halts;
  private final TaskViews views;

  @Inject
  TaskApprovals(
      Database database,
      Decisions decisions,
      Ledger ledger,
      Transitions transitions,
      HaltedTasks halts,
      TaskViews views) {
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.transitions = transitions;
    this.halts = halts;
    this.views = views;
  }

  /** Approves that commit and no other. The merge follows. */
  public TaskView approve(
      Caller caller, String teamName, String id, String commit, @Nullable String typedSignature) {
    return approve(caller, teamName, id, commit, typedSignature, null);
  }

  /**
   * With {@code overrule}, the person's reason to pass a commit that the security bot has halted.
   */
  public TaskView approve(
      Caller caller,
      String teamName,
      String id,
      String commit,
      @Nullable String typedSignature,
      @Nullable String overrule) {
    if (!COMMIT.matcher(commit.strip()).matches()) {
      throw Refusal.badInput(
          "commit-invalid",
          "'%s' does not name a commit.".formatted(Printable.clip(commit, 80)),
          "Give the id of the commit that you read, or its first 7 digits or more.");
    }
    String signature = Requests.signature(typedSignature);
    String overruling =
        overrule == null
            ? null
            : ScreenedText.withoutSecrets(
                Words.required(
                    overrule, "reason", 2000, "Say why the security bot's findings do not hold."));
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Task task = Task.find(tx, team.id(), id);
          Progress progress = task.row().progress();
          if (progress.authorised() == null) {
            halts.requireNone(team, task);
          }
          team.require(caller.actor(), new Act.Hold(TeamRole.APPROVER));
          Standing standing = team.standing();
          TaskChain chain = new TaskChain(ledger.chain(tx, team.id(), task.row().chain()));
          Act.Approve approve = chain.approval(progress.current(), signature);
          FourEyes eyes =
              approve.relaxing() ? Eyes.on(standing, approve, caller.actor()).orElse(null) : null;
          // First, so that a stale commit is refused as that, and not for its signature.
          Transition next =
              task.interpreter()
                  .next(progress, new Event.Approved(commit.strip(), eyes, signature, overruling));
          team.require(caller.actor(), approve);
          Optional<Refusal> uncleared = uncleared(standing, chain, progress.current());
          if (uncleared.isPresent()) {
            throw uncleared.get();
          }
          transitions.store(team, task, caller.actor(), next);
          return views.of(tx, task);
        });
  }

  /** What the caller's approval of the head would take. */
  public ApprovalView terms(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          Task task = Task.find(tx, caller, teamName, id);
          Standing standing = decisions.standing(tx, task.team());
          TaskChain chain = new TaskChain(ledger.chain(tx, task.team(), task.row().chain()));
          Act.Approve approve = chain.approval(task.requireHead(), null);
          Optional<Refusal> uncleared = uncleared(standing, chain, approve.commit());
          return new ApprovalView(
              approve.commit(),
              Statements.of(standing, approve),
              approve.relaxing(),
              standing.rules().demandsSignature(approve.relaxing()),
              uncleared.isPresent(),
              decisions
                  .decide(standing, caller.actor(), approve)
                  .filter(refusal -> !refusal.code().equals("signature-needed"))
                  .or(() -> uncleared)
                  .map(Refusal::getMessage)
                  .orElse(null));
        });
  }

  /** The merge would be refused for this too, but only after the approval. */
  private Optional<Refusal> uncleared(Standing standing, TaskChain chain, CommitId head) {
    if (!chain.needsClearance(head)
        || Spent.onMerge(standing, chain.subject().task(), head, decisions.now())) {
      return Optional.empty();
    }
    return MergeAuthority.clearance(decisions, standing, chain, head)
        .map(use -> decisions.decide(standing, Authority.SERVER, use))
        .orElseGet(() -> Optional.of(Spent.clearanceNeeded(chain.subject().task(), head)));
  }
}
