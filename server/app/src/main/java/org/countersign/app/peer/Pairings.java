package org.countersign.app.peer;

import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.countersign.app.Service;
import org.countersign.app.authority.Decided;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.permit.Permitted;
import org.countersign.app.post.Outbox;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Frozen;
import org.countersign.app.team.Secrets;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.authority.Terms.Pairing.How;
import org.countersign.core.peer.CardView;
import org.countersign.core.peer.Introduction;
import org.countersign.core.peer.KeyRing;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.PeerCard;
import org.countersign.core.peer.PeerKey;
import org.countersign.core.peer.PeerList;
import org.countersign.core.peer.PeerRoute;
import org.countersign.core.peer.PeerTerms;
import org.countersign.core.peer.PeerView;
import org.countersign.core.peer.PublicKeys;
import org.countersign.core.peer.TermsForm;
import org.countersign.core.request.Changed;
import org.countersign.core.request.Wording;
import org.jspecify.annotations.Nullable;

/** Adds, changes and revokes peers. What lets more pass needs approval; the rest holds at once. */
@Service
public final class Pairings {
  private final Database database;
  private final Decisions decisions;
  private final Requests requests;
  private final Peers peers;
  private final Identities identities;
  private final Permitted permitted;

  @Inject
  Pairings(
      Database database,
      Decisions decisions,
      Requests requests,
      Peers peers,
      Identities identities,
      Permitted permitted) {
    this.database = database;
    this.decisions = decisions;
    this.requests = requests;
    this.peers = peers;
    this.identities = identities;
    this.permitted = permitted;
  }

  public PeerList list(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Standing standing = decisions.standing(tx, team);
          List<PeerList.Waiting> waiting = new ArrayList<>();
          for (Request request : standing.requests()) {
            if (request.terms() instanceof Terms.Pairing pairing
                && request.state(decisions.now()) == Request.State.PENDING) {
              waiting.add(
                  new PeerList.Waiting(
                      pairing.peer(), request.id(), Wording.of(pairing, person -> person)));
            }
          }
          return new PeerList(
              identities.view(tx, team).orElse(null),
              peers.all(tx, team).stream().map(peer -> PeerView.of(peer, decisions.now())).toList(),
              waiting,
              decisions.decide(standing, caller.actor(), new Act.Federate()).isEmpty(),
              !standing.roster().roles(caller.actor()).isEmpty());
        });
  }

  public PeerView get(Caller caller, String teamName, String name) {
    return database.call(
        caller.organisation(),
        tx -> PeerView.of(peers.get(tx, Access.team(tx, caller, teamName), name), decisions.now()));
  }

  /** Reads a card, or a WOUF team's key, and changes nothing. */
  public CardView inspect(Caller caller, String teamName, String card, @Nullable String name) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Introduction offered = Introduction.read(card, name);
          requireDistinct(tx, team, offered.name(), offered.keys());
          Optional<Peer> before =
              peers.find(tx, team, offered.name()).filter(peer -> !peer.revoked());
          return new CardView(
              offered.name(),
              offered.dialect(),
              offered.fingerprint(),
              offered.inbox(),
              offered.mailbox(),
              termsBefore(before.orElse(null), offered),
              before.isPresent());
        });
  }

  /**
   * Asks to pair, or to replace a peer's keys.
   *
   * @param fingerprint as the other side has told it, by another way than the card came
   */
  public Changed pair(
      Caller caller,
      String teamName,
      String card,
      @Nullable String name,
      String fingerprint,
      TermsForm form) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Federate());
          Introduction offered = Introduction.read(card, name);
          if (!PublicKeys.alike(offered.fingerprint(), fingerprint)) {
            throw Refusal.refused(
                "fingerprint-differs",
                "That is not the fingerprint of this card.",
                "Compare it with the peer's lead again. If it still differs, the card is not theirs: do not pair.");
          }
          identities.require(tx, team.id());
          requireDistinct(tx, team.id(), offered.name(), offered.keys());
          Peer before = peers.find(tx, team.id(), offered.name()).orElse(null);
          PeerTerms old = termsBefore(before, offered);
          PeerTerms terms = form.over(old, offered.dialect(), offered, decisions.now());
          Peer after = KeyRing.paired(before, offered, terms, decisions.now());
          admit(team, caller, old.route(), terms.route(), form);
          return after.equals(before)
              ? Changed.AT_ONCE
              : requests.change(team, caller, change(team, How.PAIRED, after), Map.of());
        });
  }

  /** Returns a request that waits even in a team of one, since nobody has compared these keys. */
  public String propose(LockedTeam team, Caller caller, String ownName, Introduction offered) {
    team.require(caller.actor(), new Act.Federate());
    identities.nameIfNew(team, caller, ownName);
    requireDistinct(team.tx(), team.id(), offered.name(), offered.keys());
    Peer before = peers.find(team.tx(), team.id(), offered.name()).orElse(null);
    Peer after = KeyRing.paired(before, offered, termsBefore(before, offered), decisions.now());
    return requests.ask(team, caller, change(team, How.PAIRED, after), Map.of());
  }

  /** Terms that are looser in anything wait for approval as a whole. */
  public Changed setTerms(Caller caller, String teamName, String name, TermsForm form) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Peer before = unrevoked(team, name);
          PeerTerms terms = form.over(before.terms(), before.dialect(), null, decisions.now());
          if (terms.looserThan(before.terms()).isEmpty()) {
            Act.Enact narrowing =
                new Act.Enact(change(team, How.NARROWED, before.with(terms)), null);
            team.require(caller.actor(), narrowing);
            if (!terms.equals(before.terms())) {
              team.record(caller.actor(), narrowing);
            }
            return Changed.AT_ONCE;
          }
          team.require(caller.actor(), new Act.Federate());
          admit(team, caller, before.terms().route(), terms.route(), form);
          return requests.change(
              team, caller, change(team, How.WIDENED, before.with(terms)), Map.of());
        });
  }

  /** The peer, or with a fingerprint that key alone. */
  public PeerView revoke(
      Caller caller, String teamName, String name, @Nullable String key, String reason) {
    Map<String, String> texts = Requests.reason(reason);
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Instant now = decisions.now();
          Peer after =
              key == null
                  ? KeyRing.revoked(unrevoked(team, name), now)
                  : KeyRing.withoutKey(peers.get(tx, team.id(), name), key, now);
          How how = key == null ? How.REVOKED : How.KEY_REVOKED;
          team.record(caller.actor(), new Act.Enact(change(team, how, after), null), texts);
          if (after.revoked()) {
            Outbox.giveUp(team, after.name(), caller.actor());
          }
          return PeerView.of(after, now);
        });
  }

  /** Takes the card that a peer has sent in an envelope, signed by the key of this fingerprint. */
  void takeHandOver(LockedTeam team, Peer peer, String signer, String card) {
    Peer after = KeyRing.handedOver(peer, signer, PeerCard.read(card), decisions.now());
    if (!after.equals(peer)) {
      requireDistinct(team.tx(), team.id(), peer.name(), after.currentKeys());
      team.record(Authority.SERVER, new Act.Enact(change(team, How.HANDED_OVER, after), null));
    }
  }

  /** Since it was asked for, another request may have brought the same keys in. */
  void onDecision(@Observes Decided decided) {
    if (decided.approved() && decided.request().terms() instanceof Terms.Pairing pairing) {
      LockedTeam team = decided.team();
      Peer peer = peers.get(team.tx(), team.id(), pairing.peer());
      requireDistinct(team.tx(), team.id(), peer.name(), peer.currentKeys());
    }
  }

  private PeerTerms termsBefore(@Nullable Peer before, Introduction offered) {
    PeerTerms defaults = TermsForm.defaults(offered.dialect(), decisions.now());
    return before == null || before.revoked()
        ? defaults
        : before.terms().renewed(decisions.now(), defaults.expiresAt());
  }

  private Peer unrevoked(LockedTeam team, String name) {
    Peer peer = peers.get(team.tx(), team.id(), name);
    if (peer.revoked()) {
      throw peer.closed(decisions.now()).orElseThrow();
    }
    return peer;
  }

  private static Terms.Pairing change(LockedTeam team, How how, Peer after) {
    return new Terms.Pairing(
        after.name(),
        how,
        after.fingerprint(),
        Frozen.keep(team.tx(), team.id(), after),
        team.standing().peers().get(after.name()));
  }

  private void requireDistinct(Tx tx, TeamId team, String name, List<PeerKey> keys) {
    Predicate<PublicKeys> overlaps =
        known -> keys.stream().anyMatch(key -> KeyRing.overlap(key.keys(), known));
    Optional<PeerCard> own = identities.card(tx, team);
    if (own.filter(card -> overlaps.test(card.keys())).isPresent()) {
      throw Refusal.refused(
          "peer-is-self",
          "This is your own team's card.",
          "Give that to the peer, and add theirs here.");
    }
    if (own.filter(card -> card.name().equals(name)).isPresent()) {
      throw Refusal.refused(
          "peer-name-taken",
          "Your own team has the name %s.".formatted(name),
          "One of the two must choose another name.");
    }
    for (Peer other : peers.all(tx, team)) {
      if (!other.revoked()
          && !other.name().equals(name)
          && other.keys().stream().map(PeerKey::keys).anyMatch(overlaps)) {
        throw Refusal.refused(
            "peer-key-taken",
            "The peer %s has the same key or ledger.".formatted(other.name()),
            "Revoke that peer first, if it has only changed its name.");
      }
    }
  }

  /** An address that only the card names is the peer's word, so it never permits itself. */
  private void admit(
      LockedTeam team, Caller caller, PeerRoute before, PeerRoute route, TermsForm form) {
    if (route.equals(before)) {
      return;
    }
    String secret = route.credentialSecret();
    if (secret != null) {
      team.require(caller.actor(), new Act.Hold(TeamRole.ADMIN));
      Secrets.requireFreeForPeer(team.policy(), secret);
    }
    boolean typed = form.address() != null && !form.address().isBlank();
    permitted.admitPeer(
        team.tx(),
        caller,
        route.destinations(),
        typed && !route.destinations().equals(before.destinations()));
  }
}
