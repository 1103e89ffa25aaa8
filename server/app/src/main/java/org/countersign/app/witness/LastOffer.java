package org.countersign.app.witness;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.witness.SignedHead;
import org.jspecify.annotations.Nullable;

/**
 * How far the team has come with one witness.
 *
 * @param told what the witness last said it holds, which the next proof starts from
 * @param tries offers since its last cosignature
 */
record LastOffer(@Nullable SignedHead told, int round, long size, @Nullable Instant at, int tries) {
  private static final Duration PAUSE = Duration.ofMinutes(5);
  private static final int MOST_DOUBLINGS = 6;

  static LastOffer to(Tx tx, TeamId team, String peer) {
    return tx.first(
            "select told, round, offered_size, offered_at, tries from witness_offer where team_id = ? and peer = ?",
            LastOffer::read,
            team.team(),
            peer)
        .orElse(new LastOffer(null, 0, 0, null, 0));
  }

  /** A witness that does not cosign is asked ever more rarely, and never given up. */
  boolean hasRested(Instant now) {
    return at == null
        || now.isBefore(at.minus(PAUSE))
        || !now.isBefore(
            at.plus(PAUSE.multipliedBy(1L << Math.clamp(tries - 1L, 0, MOST_DOUBLINGS))));
  }

  void keep(LockedTeam team, String peer) {
    team.tx()
        .update(
            """
            insert into witness_offer (team_id, peer, told, round, offered_size, offered_at, tries) values (?, ?, ?, ?, ?, ?, ?)
            on conflict (organisation_id, team_id, peer) do update
            set (told, round, offered_size, offered_at, tries)
              = (excluded.told, excluded.round, excluded.offered_size, excluded.offered_at, excluded.tries)
            """,
            team.id().team(),
            peer,
            told == null ? null : told.note(),
            round,
            size,
            at,
            tries);
  }

  private static LastOffer read(ResultSet row) throws SQLException {
    String told = row.getString(1);
    OffsetDateTime at = row.getObject(4, OffsetDateTime.class);
    return new LastOffer(
        told == null ? null : new SignedHead(told),
        row.getInt(2),
        row.getLong(3),
        at == null ? null : at.toInstant(),
        row.getInt(5));
  }
}
