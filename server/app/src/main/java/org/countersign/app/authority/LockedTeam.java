package org.countersign.app.authority;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Entries;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Standing;
import org.countersign.core.ledger.Chains;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.team.TeamSpec;

/** A team while one transaction holds its lock. */
public record LockedTeam(Tx tx, TeamId id, LockedLedger ledger, Decisions decisions) {
  public Standing standing() {
    return decisions.standing(tx, id);
  }

  public TeamSpec policy() {
    return decisions.policy(tx, id);
  }

  /** Empty means leave. */
  public Optional<Refusal> decide(String actor, Act act) {
    return decisions.decide(standing(), actor, act);
  }

  /** Returns only with leave. */
  public void require(String actor, Act act) {
    decisions.require(standing(), actor, act);
  }

  /** Only records it: the caller stops the task before the transaction ends. */
  public void haltTask(String actor, String task, String reason) {
    record(
        actor, new Act.RaiseHalt(Ids.fresh("H"), Halt.Scope.TASK, task), Map.of("reason", reason));
  }

  public void record(String actor, Act.Recorded act) {
    record(actor, act, Map.of());
  }

  /** With leave, appends the act to the authority chain and brings the tables up to date. */
  public void record(String actor, Act.Recorded act, Map<String, String> texts) {
    Standing before = standing();
    decisions.require(before, actor, act);
    if (act instanceof Act.Use use) {
      Projections.alteration(tx, id, before.request(use.id()).orElseThrow())
          .ifPresent(refusal -> {
            throw refusal;
          });
    }
    RecordedEntry entry =
        ledger.append(Chains.AUTHORITY, Entries.kindOf(act), actor, Entries.dataOf(act), texts);
    Standing after;
    try {
      // As the verifier will: from the entry's bytes and time, by which something may have expired.
      after = before.afterJudging(List.of(Decisions.withoutTexts(entry)));
    } catch (Unverifiable e) {
      throw Refusal.refused("decision-lapsed", e.getMessage(), "Nothing was recorded. Try again.");
    }
    if (act instanceof Act.Enact || act instanceof Act.RemoveSigner) {
      Lockouts.requireNone(this, before, after);
    }
    decisions.remember(id, ledger.tip(Chains.AUTHORITY), after);
    Projections.update(tx, id, after, act);
  }
}
