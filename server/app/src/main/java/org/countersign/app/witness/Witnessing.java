package org.countersign.app.witness;

import jakarta.inject.Inject;
import java.util.Map;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Ids;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Peers;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Kind;
import org.countersign.core.ledger.Chains;
import org.countersign.core.peer.Peer;
import org.countersign.core.text.Printable;
import org.countersign.core.witness.AlarmView;
import org.countersign.core.witness.SignedHead;
import org.countersign.core.witness.WitnessKey;
import org.countersign.core.witness.WitnessList;

/** What people see of witnesses and forks, and what they do about them. */
@Service
public final class Witnessing {
  private static final Act ASK = new Act.Direct(Subject.TEAM);
  private static final Act SETTLE = new Act.Hold(TeamRole.APPROVER);

  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final Peers peers;
  private final Identities identities;
  private final Offers offers;
  private final Witness witness;
  private final ForkAlarms alarms;

  @Inject
  Witnessing(
      Database database,
      Decisions decisions,
      Ledger ledger,
      Peers peers,
      Identities identities,
      Offers offers,
      Witness witness,
      ForkAlarms alarms) {
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.peers = peers;
    this.identities = identities;
    this.offers = offers;
    this.witness = witness;
    this.alarms = alarms;
  }

  public WitnessList list(Caller caller, String teamName) {
    return database.call(
        caller.organisation(), tx -> list(tx, Access.team(tx, caller, teamName), caller));
  }

  /** Queues the newest checkpoint for the peer now, whether or not the ledger has grown. */
  public WitnessList ask(Caller caller, String teamName, String peer) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), ASK);
          offers.send(team, peers.require(tx, team.id(), peer).name());
          return list(tx, team.id(), caller);
        });
  }

  /** The file that holds both checkpoints. */
  public String file(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> alarm(tx, Access.team(tx, caller, teamName), id).fork().text());
  }

  /**
   * Ends an alarm. A witness then goes on from the checkpoint that it held, or with {@code accept}
   * from the one that did not fit.
   */
  public AlarmView settle(
      Caller caller, String teamName, String id, boolean accept, String reason) {
    Map<String, String> texts = Requests.reason(reason);
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), SETTLE);
          Alarm alarm = alarm(tx, team.id(), id);
          requireSettleable(alarm, accept);
          RecordedEntry settled =
              team.ledger()
                  .append(
                      Chains.WITNESS,
                      Alarm.SETTLED,
                      caller.actor(),
                      Map.of("id", alarm.id(), "peer", alarm.peer(), "accepted", accept),
                      texts);
          SignedHead offered = alarm.fork().offer().head();
          if (accept) {
            WitnessedHead.keep(team, alarm.peer(), offered);
          }
          if (!alarm.isOwn() && passes(peers.get(tx, team.id(), alarm.peer()))) {
            witness.answer(team, alarm.peer(), offered.origin());
          }
          return new Alarm(alarm.raised(), settled).view(tx);
        });
  }

  private static void requireSettleable(Alarm alarm, boolean accept) {
    if (!alarm.isOpen()) {
      throw Refusal.refused(
          "fork-settled",
          "The alarm %s is settled already.".formatted(alarm.id()),
          "`countersign peer fork list` shows all.");
    }
    if (accept && alarm.isOwn()) {
      throw Refusal.badInput(
          "fork-own",
          "Only the witness can accept a new history of this team's ledger.",
          "Settle it without that, and talk to the peer.");
    }
  }

  private Alarm alarm(Tx tx, TeamId team, String id) {
    return alarms.all(tx, team).stream()
        .filter(alarm -> alarm.id().equals(Ids.asTyped(id)))
        .findFirst()
        .orElseThrow(() ->
            Refusal.notFound(
                "fork-unknown",
                "The team has no alarm %s.".formatted(Printable.quoted(id)),
                "`countersign peer fork list` shows all."));
  }

  private WitnessList list(Tx tx, TeamId team, Caller caller) {
    Standing standing = decisions.standing(tx, team);
    return new WitnessList(
        identities.card(tx, team).map(card -> card.keys().witness()).orElse(null),
        ledger.published(tx, team).size(),
        peers.all(tx, team).stream()
            .filter(peer -> peer.dialect() == Dialect.COUNTERSIGN)
            .map(peer -> pair(tx, team, peer))
            .toList(),
        alarms.all(tx, team).reversed().stream().map(alarm -> alarm.view(tx)).toList(),
        decisions.decide(standing, caller.actor(), ASK).isEmpty(),
        decisions.decide(standing, caller.actor(), SETTLE).isEmpty());
  }

  private WitnessList.Pair pair(Tx tx, TeamId team, Peer peer) {
    LastOffer last = LastOffer.to(tx, team, peer.name());
    return new WitnessList.Pair(
        peer.name(),
        passes(peer),
        peer.witnessKey().map(WitnessKey::toString).orElse(null),
        new Cosignatures(tx, team).newest(peer.name()).orElse(null),
        peer.ledgerKeys().stream()
            .findFirst()
            .flatMap(key -> WitnessedHead.of(tx, team, key.name()))
            .map(held ->
                new WitnessList.Seen(held.head().size(), held.cosignedAt(), held.head().note()))
            .orElse(null),
        last.tries() > 0 ? last.at() : null);
  }

  private boolean passes(Peer peer) {
    return peer.closed(decisions.now()).isEmpty() && peer.allows(Kind.CHECKPOINT);
  }
}
