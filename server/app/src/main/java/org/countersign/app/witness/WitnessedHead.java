package org.countersign.app.witness;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.witness.SignedHead;

/** The newest checkpoint of a peer's ledger that the team has cosigned. */
record WitnessedHead(String peer, SignedHead head, Instant cosignedAt) {
  static Optional<WitnessedHead> of(Tx tx, TeamId team, String origin) {
    return tx.first(
        "select peer, note, cosigned_at from witnessed_head where team_id = ? and origin = ?",
        row ->
            new WitnessedHead(
                row.getString(1),
                new SignedHead(row.getString(2)),
                row.getObject(3, OffsetDateTime.class).toInstant()),
        team.team(),
        origin);
  }

  static void keep(LockedTeam team, String peer, SignedHead head) {
    team.tx()
        .update(
            """
            insert into witnessed_head (team_id, origin, peer, note, cosigned_at) values (?, ?, ?, ?, ?)
            on conflict (organisation_id, team_id, origin) do update
            set (peer, note, cosigned_at) = (excluded.peer, excluded.note, excluded.cosigned_at)
            """,
            team.id().team(),
            head.origin(),
            peer,
            head.note(),
            team.decisions().now());
  }
}
