package org.countersign.app.redteam;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Chains;
import org.countersign.core.redteam.Baseline;

/** The baseline is in no table. It is what the ledger last said of it. */
@Service
final class Baselines {
  private static final String KIND = "red-team-baseline";

  private final Ledger ledger;
  private final Decisions decisions;

  @Inject
  Baselines(Ledger ledger, Decisions decisions) {
    this.ledger = ledger;
    this.decisions = decisions;
  }

  /** The oldest team has each entry that any team has. */
  Baseline current(Tx tx) {
    return tx
        .first(
            "select id from team order by created_at, id limit 1",
            row -> new TeamId(tx.organisation(), row.getObject(1, UUID.class)))
        .stream()
        .flatMap(team -> ledger.chain(tx, team, Chains.ORGANISATION).reversed().stream())
        .filter(entry -> entry.kind().equals(KIND))
        .findFirst()
        .map(entry -> Json.read(entry.data().path("baseline").toString(), Baseline.class))
        .orElse(Baseline.STRICT);
  }

  /** Records the new one, if it differs. */
  Baseline change(
      Tx tx, String actor, UUID run, Map<String, String> texts, UnaryOperator<Baseline> change) {
    Access.lockTeams(tx);
    Baseline old = current(tx);
    Baseline next = change.apply(old);
    if (!next.equals(old)
        && !record(tx, actor, KIND, Map.of("run", run.toString(), "baseline", next), texts)) {
      throw Refusal.refused(
          "no-ledger",
          "A finding is accepted by an entry in the teams' ledgers, and your organisation has no team.",
          "Make one with `countersign init` and `countersign apply`.");
    }
    return next;
  }

  /** In each team of the operator's organisation. Returns whether there is one. */
  boolean record(Tx tx, String actor, String kind, Map<String, ?> data, Map<String, String> texts) {
    Access.lockTeams(tx);
    List<LockedTeam> teams = decisions.lockAll(tx, Access.all(tx));
    teams.forEach(team -> team.ledger().append(Chains.ORGANISATION, kind, actor, data, texts));
    return !teams.isEmpty();
  }
}
