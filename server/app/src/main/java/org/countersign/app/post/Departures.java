package org.countersign.app.post;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.peer.Peers;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.Way;
import org.countersign.core.post.EnvelopeState;
import org.jspecify.annotations.Nullable;

/**
 * Says what may leave for a peer, and records what has. Every way asks it, under the team's lock.
 */
@Service
final class Departures {
  /** Neither confirmed nor given up. WOUF's envelopes and receipts stay so until they expire. */
  static final String OPEN = "state in ('QUEUED', 'SENT')";

  private record Waiting(StoredEnvelope stored, Subject subject, int bytes) {}

  private final Peers peers;
  private final Decisions decisions;

  @Inject
  Departures(Peers peers, Decisions decisions) {
    this.peers = peers;
    this.decisions = decisions;
  }

  /** An envelope with its line. */
  record Departure(StoredEnvelope stored, String line) {}

  /** Needs no lock. */
  boolean has(Tx tx, TeamId team, Peer peer, String condition, Object... parameters) {
    return tx.one(
        "select exists (select from envelope where %s)".formatted(open(condition)),
        row -> row.getBoolean(1),
        values(team, peer, parameters));
  }

  /**
   * The oldest that meet the condition and may leave now, as many as the limits allow and at least
   * one. None if the peer's terms are no longer those that the caller went by.
   */
  List<Departure> next(
      LockedTeam team,
      Peer peer,
      int most,
      long mostBytes,
      String condition,
      Object... parameters) {
    Tx tx = team.tx();
    Standing standing = team.standing();
    if (!peers.get(tx, team.id(), peer.name()).equals(peer)
        || decisions
            .decide(standing, Authority.SERVER, new Act.Proceed(Subject.TEAM))
            .isPresent()) {
      return List.of();
    }
    List<Departure> leaving = new ArrayList<>();
    long bytes = 0;
    for (Waiting each :
        tx.list(
            "select %s, subject, octet_length(line) as bytes from envelope where %s order by seq"
                .formatted(StoredEnvelope.COLUMNS, open(condition)),
            row ->
                new Waiting(
                    StoredEnvelope.read(row),
                    subject(row.getString("subject")),
                    row.getInt("bytes")),
            values(team.id(), peer, parameters))) {
      if (barred(standing, peer, each.stored(), each.subject()).isPresent()) {
        if (peer.dialect() == Dialect.WOUF) {
          // WOUF would refuse this one after a later one.
          break;
        }
        continue;
      }
      bytes += each.bytes() + 1;
      if (leaving.size() == most || (bytes > mostBytes && !leaving.isEmpty())) {
        break;
      }
      String line =
          tx.one(
              "select line from envelope where id = ?",
              row -> row.getString(1),
              each.stored().key());
      leaving.add(new Departure(each.stored(), line));
    }
    return leaving;
  }

  /** Why it stays here: a halt, or terms that have changed since it was queued. */
  Optional<Refusal> barred(Standing standing, Peer peer, StoredEnvelope stored, Subject subject) {
    return decisions
        .decide(standing, Authority.SERVER, new Act.Proceed(subject))
        .or(() -> peer.closed(decisions.now()))
        .or(() -> Outbox.outsideTerms(peer, stored.kind(), stored.header().dataClass()))
        .or(() -> unencrypted(peer, stored))
        .or(() -> toLostKey(peer, stored));
  }

  private static Optional<Refusal> toLostKey(Peer peer, StoredEnvelope stored) {
    return stored.kind().forPerson() && stored.encrypted() && peer.lostKeySince(stored.createdAt())
        ? Optional.of(
            Refusal.refused(
                "recipient-key-revoked",
                "It was encrypted before a key of the peer was revoked.",
                "Withdraw it, and send it again."))
        : Optional.empty();
  }

  private static Optional<Refusal> unencrypted(Peer peer, StoredEnvelope stored) {
    return stored.kind().forPerson() && peer.terms().encrypted() && !stored.encrypted()
        ? Optional.of(
            Refusal.refused(
                "not-encrypted",
                "It was queued before the terms asked for encryption.",
                "Withdraw it, and send it again."))
        : Optional.empty();
  }

  /** Its receipt may have come first, so only one that is still queued moves. */
  static void sent(
      LockedTeam team, List<String> ids, Way way, @Nullable String mailbox, String actor) {
    for (StoredEnvelope stored :
        team.tx()
            .list(
                """
                update envelope set way = ?, mailbox = coalesce(?, mailbox), remark = null
                where team_id = ? and not incoming and envelope_id = any (?) and %s returning %s
                """
                    .formatted(OPEN, StoredEnvelope.COLUMNS),
                StoredEnvelope::read,
                way.name(),
                mailbox,
                team.id().team(),
                ids.toArray(String[]::new))) {
      if (stored.state() == EnvelopeState.QUEUED) {
        new EnvelopeRows(team)
            .move(stored, EnvelopeState.SENT, null, actor, Map.of("way", way.word()));
      }
    }
  }

  static Subject subject(@Nullable String json) {
    return json == null ? Subject.TEAM : Json.read(json, Subject.class);
  }

  private static String open(String condition) {
    return "team_id = ? and peer = ? and %s and line is not null and expires_at > ? and (%s)"
        .formatted(OPEN, condition);
  }

  private Object[] values(TeamId team, Peer peer, Object... more) {
    return Stream.concat(Stream.of(team.team(), peer.name(), decisions.now()), Stream.of(more))
        .toArray();
  }
}
