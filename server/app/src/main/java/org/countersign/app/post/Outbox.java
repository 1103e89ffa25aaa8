package org.countersign.app.post;

import jakarta.inject.Inject;
import java.util.Map;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Peers;
import org.countersign.app.peer.TeamIdentity;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Subject;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Envelopes;
import org.countersign.core.envelope.Kind;
import org.countersign.core.envelope.Opened;
import org.countersign.core.peer.Peer;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.signature.SshKey;
import org.countersign.core.team.DataClass;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Signs and queues what is to go to a peer. It leaves after the commit. */
@Service
public final class Outbox {
  static final int LONGEST_REMARK = 500;

  private final Peers peers;
  private final Identities identities;

  @Inject
  Outbox(Peers peers, Identities identities) {
    this.peers = peers;
    this.identities = identities;
  }

  /** One of the server's own kinds. During a halt it is queued, and waits. */
  public StoredEnvelope queue(LockedTeam team, String peer, Body body) {
    return queue(team, Authority.SERVER, peer, body, DataClass.PUBLIC, null, Subject.TEAM);
  }

  /** The same, in the place of those of its kind that the peer has not confirmed. */
  public void supersede(LockedTeam team, String peer, Body body) {
    team.tx()
        .update(
            "delete from envelope where team_id = ? and peer = ? and kind = ? and number is null and state in ('QUEUED', 'SENT')",
            team.id().team(),
            peer,
            body.kind().name());
    queue(team, peer, body);
  }

  /**
   * Refuses what the peer's terms or its dialect do not allow. The scanner and the actor's leave
   * are the caller's to ask. For a person's kinds it appends {@code envelope-queued}.
   *
   * @param answers the id of the envelope that this one replies to
   * @param subject while a halt covers it, the envelope stays here
   */
  public StoredEnvelope queue(
      LockedTeam team,
      String actor,
      String peerName,
      Body body,
      DataClass dataClass,
      @Nullable String answers,
      Subject subject) {
    Peer peer = peers.require(team.tx(), team.id(), peerName);
    Optional<Refusal> barred = outsideTerms(peer, body.kind(), dataClass);
    if (barred.isPresent()) {
      throw barred.get();
    }
    TeamIdentity own = identities.require(team.tx(), team.id());
    StoredEnvelope stored = seal(team, own, actor, peer, body, dataClass, answers);
    team.tx()
        .update("update envelope set subject = ? where id = ?", Json.write(subject), stored.key());
    return stored;
  }

  /** Takes the place of the envelope's earlier receipt. WOUF knows none. */
  void receipt(
      LockedTeam team, StoredEnvelope of, Body.Receipt.Outcome outcome, @Nullable String reason) {
    Peer peer = peers.get(team.tx(), team.id(), of.peer());
    team.tx().update("delete from envelope where receipt_for = ?", of.key());
    firstReceipt(team, identities.require(team.tx(), team.id()), peer, of, outcome, reason);
  }

  void firstReceipt(
      LockedTeam team,
      TeamIdentity own,
      Peer peer,
      StoredEnvelope of,
      Body.Receipt.Outcome outcome,
      @Nullable String reason) {
    if (peer.allows(Kind.RECEIPT) && !peer.revoked() && !peer.currentKeys().isEmpty()) {
      Body body =
          new Body.Receipt(
              of.id(), outcome, reason == null ? null : Printable.clip(reason, LONGEST_REMARK));
      StoredEnvelope receipt =
          seal(team, own, Authority.SERVER, peer, body, DataClass.PUBLIC, null);
      team.tx().update("update envelope set receipt_for = ? where id = ?", of.key(), receipt.key());
    }
  }

  /** It keeps its pause, so that whoever replays an envelope gets no flood of receipts. */
  static void repeatReceipt(Tx tx, StoredEnvelope of) {
    tx.update(
        "update envelope set state = 'QUEUED' where receipt_for = ? and state = 'SENT' and mailbox is null",
        of.key());
  }

  /**
   * For a peer that is revoked: another team may get its name, so nothing goes, or goes again. A
   * hand-over holds only the team's card, which the same peer needs if it is paired anew.
   */
  public static void giveUp(LockedTeam team, String peer, String actor) {
    for (StoredEnvelope stored :
        team.tx()
            .list(
                "update envelope set expires_at = created_at where team_id = ? and peer = ? and kind <> 'ROTATION' and %s returning %s"
                    .formatted(Departures.OPEN, StoredEnvelope.COLUMNS),
                StoredEnvelope::read,
                team.id().team(),
                peer)) {
      if (stored.awaitsReceipt()) {
        new EnvelopeRows(team)
            .move(
                stored,
                EnvelopeState.FAILED,
                "The peer was revoked before a receipt came.",
                actor,
                Map.of("cause", "revoked"));
      }
    }
  }

  /** The same terms hold in both directions. */
  public static Optional<Refusal> outsideTerms(Peer peer, Kind kind, DataClass dataClass) {
    if (!peer.allows(kind)) {
      return Optional.of(
          Refusal.refused(
              "kind-not-allowed",
              "The terms with %s allow no envelope of the kind %s."
                  .formatted(peer.name(), kind.word()),
              "A lead can ask to widen the terms."));
    }
    if (kind.forPerson() && dataClass.isAbove(peer.terms().dataClass())) {
      return Optional.of(
          Refusal.refused(
              "data-class-too-high",
              "The terms with %s allow the data class %s at most, and this is %s."
                  .formatted(peer.name(), peer.terms().dataClass().word(), dataClass.word()),
              "A lead can ask to widen the terms."));
    }
    return Optional.empty();
  }

  /** For a team that has sent to this peer from another tool: the next number is above that. */
  public static void countFrom(LockedTeam team, String peer, long last) {
    team.tx()
        .update(
            """
            insert into envelope_counter (team_id, peer, seq) values (?, ?, ?)
            on conflict (organisation_id, team_id, peer) do update set seq = greatest(envelope_counter.seq, excluded.seq)
            """,
            team.id().team(),
            peer,
            last);
  }

  /** The number of the last envelope to the peer, or 0. */
  public static long lastSent(Tx tx, TeamId team, String peer) {
    return tx.first(
            "select seq from envelope_counter where team_id = ? and peer = ?",
            row -> row.getLong(1),
            team.team(),
            peer)
        .orElse(0L);
  }

  private static StoredEnvelope seal(
      LockedTeam team,
      TeamIdentity own,
      String actor,
      Peer peer,
      Body body,
      DataClass dataClass,
      @Nullable String answers) {
    long seq =
        team.tx()
            .one(
                """
                insert into envelope_counter (team_id, peer, seq) values (?, ?, 1)
                on conflict (organisation_id, team_id, peer) do update set seq = envelope_counter.seq + 1 returning seq
                """,
                row -> row.getLong(1),
                team.id().team(),
                peer.name());
    Envelope envelope =
        Envelope.of(
            peer.dialect(),
            own.name(),
            peer.name(),
            seq,
            team.decisions().now(),
            dataClass,
            answers,
            body);
    AgeRecipient recipient =
        peer.dialect() == Dialect.COUNTERSIGN && peer.terms().encrypted()
            ? peer.ageRecipient().orElseThrow()
            : null;
    String line = Envelopes.seal(envelope, own.signingKey(), recipient);
    Opened opened =
        new Opened(envelope, SshKey.of(own.signingKey().verifierKey()), recipient != null);
    return new EnvelopeRows(team).add(actor, opened, line, EnvelopeState.QUEUED, null);
  }
}
