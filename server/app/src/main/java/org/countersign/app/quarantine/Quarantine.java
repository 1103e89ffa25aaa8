package org.countersign.app.quarantine;

import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.peer.Peers;
import org.countersign.app.people.Caller;
import org.countersign.app.post.Outbox;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.post.StoredEnvelopes;
import org.countersign.app.records.Reads;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.EnvelopeFault;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.Peer;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.quarantine.Content;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.records.Read.What;
import org.countersign.core.scan.Finding;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Shows a person what a peer has sent, and applies or declines it at their word. */
@Service
public final class Quarantine {
  private static final int LONGEST_REASON = 300;

  private final Database database;
  private final Decisions decisions;
  private final Peers peers;
  private final StoredEnvelopes envelopes;
  private final EnvelopeViews views;
  private final Screening screening;
  private final Sending sending;
  private final Instance<Applier> appliers;

  @Inject
  Quarantine(
      Database database,
      Decisions decisions,
      Peers peers,
      StoredEnvelopes envelopes,
      EnvelopeViews views,
      Screening screening,
      Sending sending,
      Instance<Applier> appliers) {
    this.database = database;
    this.decisions = decisions;
    this.peers = peers;
    this.envelopes = envelopes;
    this.views = views;
    this.screening = screening;
    this.sending = sending;
    this.appliers = appliers;
  }

  /** Any envelope, in or out. One that is held is scanned anew, since exemptions come and go. */
  public EnvelopeView get(Caller caller, String teamName, String id) {
    Optional<TextScans.Scanned> scanned =
        database
            .call(
                caller.organisation(),
                tx -> {
                  TeamId team = Access.team(tx, caller, teamName);
                  return Optional.of(envelopes.get(tx, team, id))
                      .filter(stored -> stored.state() == EnvelopeState.HELD && !stored.erased())
                      .map(stored -> envelopes.open(tx, team, stored).body());
                })
            .map(body -> screening.scan(caller, teamName, body));
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          StoredEnvelope stored = envelopes.get(tx, team, id);
          Reads.note(tx, caller, What.ENVELOPE, team, stored.name());
          boolean person = InPerson.is(caller);
          return views.of(
              tx,
              team,
              caller,
              stored,
              person,
              stored.state() == EnvelopeState.HELD && person
                  ? hold(tx, team, caller, stored, scanned)
                  : null);
        });
  }

  /** {@code falseAlarm} is an approver's reason to exempt what the scanner halts on. */
  public EnvelopeView apply(
      Caller caller, String teamName, String id, @Nullable String falseAlarm) {
    return apply(caller, teamName, id, falseAlarm, null);
  }

  /** {@code repository} is where a brief is to run, if the team has several. */
  public EnvelopeView apply(
      Caller caller,
      String teamName,
      String id,
      @Nullable String falseAlarm,
      @Nullable String repository) {
    InPerson.require(caller);
    Held seen =
        database.call(
            caller.organisation(),
            tx -> toApply(tx, Access.team(tx, caller, teamName), caller, id));
    TextScans.Scanned scanned = screening.scan(caller, teamName, seen.envelope().body());
    Applier.Prepared prepared =
        applier(seen).prepare(caller, teamName, seen.into(repository), falseAlarm);
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          StoredEnvelope stored = toApply(tx, team.id(), caller, seen.stored().name()).stored();
          scanned.admit(team, caller, falseAlarm);
          String made = prepared.apply(team);
          envelopes.applied(
              team, stored, caller.actor(), made == null ? Map.of() : Map.of("made", made));
          if (made != null) {
            new EnvelopeNotes(tx, team.id()).made(stored, made);
          }
          return settled(team, caller, stored);
        });
  }

  /**
   * The reason goes to the peer, and so is checked like all that is sent. No halt, expiry or
   * revocation stops this, as it takes nothing in.
   */
  public EnvelopeView decline(
      Caller caller, String teamName, String id, String typedReason, @Nullable String falseAlarm) {
    TeamId teamId = sending.requireSender(caller, teamName);
    String reason = Printable.storable(typedReason).strip().replaceAll("\\s+", " ");
    if (reason.isEmpty() || reason.length() > LONGEST_REASON) {
      throw Refusal.badInput(
          "reason-needed",
          "Declining needs a reason of 1 to %d characters.".formatted(LONGEST_REASON),
          "Say in a sentence what the peer should know.");
    }
    TextScans.Scanned scanned =
        sending.scan(caller, teamName, teamId, new Body.Answer(null, reason));
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, teamId);
          team.require(caller.actor(), new Act.Hold(TeamRole.LEAD));
          StoredEnvelope stored = requireHeld(envelopes.get(tx, teamId, id));
          scanned.admit(team, caller, falseAlarm);
          envelopes.declined(team, stored, caller.actor(), reason);
          return settled(team, caller, stored);
        });
  }

  /** For an applier that has more to show a person than its effects. */
  public Held held(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          StoredEnvelope stored = envelopes.get(tx, team, id);
          InPerson.require(caller);
          Reads.note(tx, caller, What.ENVELOPE, team, stored.name());
          return check(tx, team, requireHeld(stored));
        });
  }

  private EnvelopeView settled(LockedTeam team, Caller caller, StoredEnvelope before) {
    return views.of(
        team.tx(),
        team.id(),
        caller,
        envelopes.get(team.tx(), team.id(), before.name()),
        false,
        null);
  }

  private EnvelopeView.Hold hold(
      Tx tx,
      TeamId team,
      Caller caller,
      StoredEnvelope stored,
      Optional<TextScans.Scanned> scanned) {
    Standing standing = decisions.standing(tx, team);
    List<Finding> findings = scanned.map(each -> each.open(standing)).orElse(List.of());
    boolean decides =
        decisions.decide(standing, caller.actor(), new Act.Hold(TeamRole.LEAD)).isEmpty();
    try {
      decisions.require(standing, Authority.SERVER, new Act.Proceed(Subject.TEAM));
      Held held = check(tx, team, stored);
      List<String> effects = new ArrayList<>(applier(held).effects(tx, team, held));
      effects.add(
          held.peer().dialect().carries(Kind.RECEIPT)
              ? "The peer gets a receipt that says it was applied."
              : "The peer is not told, since WOUF has no receipts.");
      return new EnvelopeView.Hold(findings, effects, null, decides);
    } catch (Refusal why) {
      return new EnvelopeView.Hold(
          findings,
          List.of(),
          new EnvelopeView.Obstacle(why.code(), why.reason(), why.remedy()),
          decides);
    }
  }

  private Held toApply(Tx tx, TeamId team, Caller caller, String id) {
    decisions.require(decisions.standing(tx, team), caller.actor(), new Act.Direct(Subject.TEAM));
    return check(tx, team, requireHeld(envelopes.get(tx, team, id)));
  }

  /** All that may have changed since it arrived. */
  private Held check(Tx tx, TeamId team, StoredEnvelope stored) {
    Instant now = decisions.now();
    Envelope envelope = envelopes.open(tx, team, stored);
    Peer peer = peers.require(tx, team, stored.peer());
    String signer = views.signer(tx, team, stored);
    if (peer.signingKeys(now).stream().noneMatch(key -> key.fingerprint().equals(signer))) {
      throw EnvelopeFault.REVOKED_KEY.refusal(
          "The key that signed this envelope no longer stands for %s.".formatted(peer.name()));
    }
    envelope.header().requireCurrent(now);
    Optional<Refusal> barred =
        Outbox.outsideTerms(peer, envelope.kind(), EnvelopeNotes.statedClass(stored));
    if (barred.isPresent()) {
      throw barred.get();
    }
    Content.of(envelope.body()).requireReadable();
    return new Held(stored, peer, envelope);
  }

  private static StoredEnvelope requireHeld(StoredEnvelope stored) {
    if (stored.state() != EnvelopeState.HELD) {
      throw Refusal.refused(
          "envelope-not-held",
          "The envelope %s is not held.".formatted(stored.name()),
          "Each is applied or declined once.");
    }
    return stored;
  }

  private Applier applier(Held held) {
    return appliers.stream()
        .filter(each -> each.takes(held.stored().header()))
        .findFirst()
        .orElseThrow(() ->
            EnvelopeFault.UNKNOWN_KIND.refusal(
                "This server cannot apply an envelope of this kind."));
  }
}
