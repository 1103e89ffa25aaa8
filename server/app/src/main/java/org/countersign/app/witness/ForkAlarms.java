package org.countersign.app.witness;

import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Ids;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.ledger.Chains;
import org.countersign.core.request.InboxItem;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.witness.Fork;

/**
 * A team's alarms about forks. They are read from its signed entries, so no edited row ends one.
 */
@Service
public final class ForkAlarms {
  private final Ledger ledger;
  private final Decisions decisions;

  @Inject
  ForkAlarms(Ledger ledger, Decisions decisions) {
    this.ledger = ledger;
    this.decisions = decisions;
  }

  /** The open ones, for those who can settle them. */
  public List<InboxItem> inbox(
      Tx tx, TeamId team, String teamName, Standing standing, String actor) {
    if (decisions.decide(standing, actor, new Act.Hold(TeamRole.APPROVER)).isPresent()) {
      return List.of();
    }
    return all(tx, team).stream()
        .filter(Alarm::isOpen)
        .map(alarm ->
            new InboxItem(
                InboxItem.Need.SETTLE_FORK,
                teamName,
                alarm.peer(),
                alarm.isOwn()
                    ? "The peer %s reports that this team's ledger has forked."
                        .formatted(alarm.peer())
                    : "The ledger of the peer %s has forked.".formatted(alarm.peer()),
                alarm.raised().time()))
        .toList();
  }

  /** Oldest first. */
  List<Alarm> all(Tx tx, TeamId team) {
    Map<String, Alarm> alarms = new LinkedHashMap<>();
    for (RecordedEntry entry : ledger.chain(tx, team, Chains.WITNESS)) {
      String id = entry.data().path("id").stringValue("");
      switch (entry.kind()) {
        case Alarm.FOUND, Alarm.REPORTED -> alarms.put(id, new Alarm(entry, null));
        case Alarm.SETTLED ->
            alarms.computeIfPresent(id, (_, open) -> new Alarm(open.raised(), entry));
        default -> {
          // The erasure of a reason.
        }
      }
    }
    return List.copyOf(alarms.values());
  }

  /** Those that the team has raised as the witness of this ledger. */
  List<Alarm> about(LockedTeam team, String origin) {
    return all(team.tx(), team.id()).stream()
        .filter(alarm -> !alarm.isOwn() && alarm.fork().held().origin().equals(origin))
        .toList();
  }

  /** {@code keys} are those of the ledger that has forked. */
  void raise(LockedTeam team, String kind, String peer, Fork fork, List<VerifierKey> keys) {
    Map<String, Object> data = fork.members();
    data.put("id", Ids.fresh("F"));
    data.put("peer", peer);
    data.put("cause", fork.cause().word());
    data.put(
        "proved",
        fork.isConclusive()
            && fork.held().isSignedBy(keys)
            && fork.offer().head().isSignedBy(keys));
    team.ledger().append(Chains.WITNESS, kind, Authority.SERVER, data);
  }
}
