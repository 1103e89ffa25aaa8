package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.countersign.app.Service;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.Tx;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Spent;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.evidence.TaskChain;
import org.countersign.core.flow.Progress;
import org.countersign.core.ledger.Chains;
import org.countersign.core.task.Delivery;

/** Decides on a merge from the task's signed entries, and not from its row. */
@Service
final class MergeAuthority {
  private static final String AUTHORISED = "merge-authorised";

  private final Ledger ledger;

  @Inject
  MergeAuthority(Ledger ledger) {
    this.ledger = ledger;
  }

  /** The first of a merge's three steps. */
  void authorise(LockedTeam team, Task task, Progress.Merge merge) {
    String chain = task.row().chain();
    CommitId head = task.row().progress().current();
    Delivery delivery = merge.delivery();
    List<RecordedEntry> entries = ledger.chain(team.tx(), task.team(), chain);
    Submitted.requireUnchanged(task, entries);
    TaskChain signed = new TaskChain(entries);
    if (signed.needsClearance(head)
        && !Spent.onMerge(team.standing(), task.row().name(), head, team.decisions().now())) {
      clearance(team.decisions(), team.standing(), signed, head)
          .ifPresent(use -> team.record(Authority.SERVER, use));
    }
    Act.Merge act = signed.merge(head, delivery.commit(), merge.onto(), delivery.mode());
    team.require(Authority.SERVER, act);
    task.reach()
        .ifPresent(reach ->
            team.decisions()
                .lock(team.tx(), reach.owner())
                .record(
                    Authority.SERVER,
                    new Act.MergeUnderGrant(
                        reach.grant(),
                        task.team().team(),
                        task.row().name(),
                        reach.subject(),
                        delivery.commit())));
    LockedLedger locked = team.ledger();
    RecordedEntry entry =
        locked.append(
            chain,
            AUTHORISED,
            Authority.SERVER,
            Map.of(
                "commit", delivery.commit().hex(),
                "head", head.hex(),
                "base", merge.onto().hex(),
                "branch", delivery.branch(),
                "mode", delivery.mode().word(),
                "task_tip", locked.tip(chain),
                "authority_tip", locked.pin(Chains.AUTHORITY)),
            Map.of());
    // As the verifier will: at the entry's time, by which a clearance may have expired.
    Authority.decide(team.standing(), Authority.SERVER, act, entry.time())
        .ifPresent(refusal -> {
          throw refusal;
        });
  }

  /**
   * Refuses unless the ledger's last word on a merge of this task is leave for exactly this one.
   */
  void requireAuthorised(Tx tx, Task task, Progress.Merge merge) {
    List<RecordedEntry> entries = ledger.chain(tx, task.team(), task.row().chain());
    boolean authorised =
        last(entries, Set.of(AUTHORISED, "merge-failed", "merged"))
            .filter(entry -> entry.kind().equals(AUTHORISED))
            .map(RecordedEntry::data)
            .filter(data -> data.path("commit").asString().equals(merge.delivery().commit().hex()))
            .filter(data -> data.path("branch").asString().equals(merge.delivery().branch()))
            .filter(data -> data.path("mode").asString().equals(merge.delivery().mode().word()))
            .filter(data -> data.path("base").asString().equals(merge.onto().hex()))
            .isPresent();
    if (!authorised) {
      throw Refusal.refused(
          "merge-unproven",
          "The ledger does not authorise a push of %s.".formatted(merge.delivery().commit()),
          "The task's row was changed outside the server: restore the database from a backup.");
    }
  }

  static Optional<Act.UseClearance> clearance(
      Decisions decisions, Standing standing, TaskChain chain, CommitId head) {
    Subject subject = chain.subject();
    return Clearances.best(
        standing,
        use -> decisions.decide(standing, Authority.SERVER, use).isEmpty(),
        Effect.MERGE,
        Objects.requireNonNull(subject.task()),
        head.hex(),
        subject);
  }

  private static Optional<RecordedEntry> last(List<RecordedEntry> entries, Set<String> kinds) {
    return entries.reversed().stream().filter(entry -> kinds.contains(entry.kind())).findFirst();
  }
}
