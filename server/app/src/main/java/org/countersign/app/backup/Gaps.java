package org.countersign.app.backup;

import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.redteam.RedTeam;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.backup.Restored;

/** The rows that a restore leaves. */
public final class Gaps {
  private Gaps() {}

  /** The halt of a restore stays until that has had its clearance. */
  public static void requireCleared(Tx tx, String halt) {
    String sql = "select from restore_gap, directory.restore where halt = ? and clearance is null";
    if (tx.first(sql, _ -> true, halt).isPresent()) {
      throw Refusal.refused(
          "restore-uncleared",
          "The restore that raised this halt has had no clearance yet.",
          "The operator accepts it under Operations, Backups, or with `countersign backup accept`.");
    }
  }

  static List<UUID> tenants(Tx tx) {
    return tx.list(
        "select organisation_id from directory.tenant order by 1",
        row -> row.getObject(1, UUID.class));
  }

  /** Without its gaps. */
  static Optional<Restored> restore(Tx tx) {
    return tx.first(
        "select backup, sha256, made_at, restored_at, clearance from directory.restore",
        row ->
            new Restored(
                row.getString(1),
                row.getString(2),
                row.getObject(3, OffsetDateTime.class).toInstant(),
                row.getObject(4, OffsetDateTime.class).toInstant(),
                row.getString(5),
                List.of()));
  }

  static List<Restored.Gap> of(Tx tx) {
    return tx.list(
        """
        select o.name, t.name, g.entries, g.known, g.halt,
               not exists (select from halt h where h.team_id = g.team_id and h.id = g.halt and not h.open)
        from restore_gap g join team t on t.id = g.team_id join organisation o on o.organisation_id = g.organisation_id
        where g.organisation_id = ? and o.name <> ? order by 2
        """,
        row ->
            new Restored.Gap(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                row.getLong(4),
                row.getString(5),
                row.getBoolean(6)),
        tx.organisation(),
        // Nobody can retract the halts of its teams, which are thrown away.
        RedTeam.ORGANISATION);
  }
}
