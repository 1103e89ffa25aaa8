package org.countersign.app.pack;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Frozen;
import org.countersign.app.team.Repertoires;
import org.countersign.core.Json;
import org.countersign.core.authority.Authority;
import org.countersign.core.pack.PackBase;
import org.countersign.core.team.PackExtension;

/** The organisation's versions of the pack: their rows, and their entries in each team's ledger. */
public final class PackLedger {
  static final String CHAIN = "pack";
  static final PackBase RELEASE = PackBase.of(Repertoires.SHIPPED);
  private static final String ROWS = "select number, content, actor, created_at from pack_version ";

  private PackLedger() {}

  record Row(int number, PackBase base, String actor, Instant at) {}

  /** For a team that is being made, under {@link Access#lockTeams}. */
  public static void inherit(LockedTeam team) {
    Row newest = newest(team.tx(), team.decisions().now());
    // The first is the release alone, which each task names by its digest.
    if (newest.number() > 1) {
      append(team, newest, Map.of());
    }
  }

  /** The one that a new team gets. */
  public static PackExtension extension(Tx tx, Instant now) {
    return all(tx, now).getLast().base().extension();
  }

  /** Oldest first. An organisation without a team may have none stored yet. */
  static List<Row> all(Tx tx, Instant now) {
    List<Row> rows = tx.list(ROWS + "order by number", PackLedger::row);
    return rows.isEmpty() ? List.of(first(now)) : rows;
  }

  /** What holds for a team whose ledger names no version. */
  static PackBase original(Tx tx) {
    return tx.first(ROWS + "where number = 1", PackLedger::row)
        .map(row -> row.base().with(PackExtension.NONE))
        .orElse(RELEASE);
  }

  /** Stores the first, if there is none. Needs {@link Access#lockTeams}. */
  static Row newest(Tx tx, Instant now) {
    return tx.first(ROWS + "order by number desc limit 1", PackLedger::row)
        .orElseGet(() -> insert(tx, first(now)));
  }

  static Row insert(Tx tx, Row row) {
    tx.update(
        "insert into pack_version (number, content, actor, created_at) values (?, ?, ?, ?)",
        row.number(),
        Json.write(row.base()),
        row.actor(),
        row.at());
    return row;
  }

  static void append(LockedTeam team, Row row, Map<String, String> more) {
    Map<String, Object> data = new HashMap<>(more);
    data.put("version", row.number());
    data.put("digest", Frozen.keep(team.tx(), team.id(), row.base()));
    team.ledger().append(CHAIN, "organisation-pack-set", row.actor(), data);
  }

  static PackBase named(Tx tx, TeamId team, RecordedEntry entry) {
    return Frozen.read(tx, team, entry.data().path("digest").asString(), PackBase.class);
  }

  private static Row first(Instant now) {
    return new Row(1, RELEASE, Authority.SERVER, now);
  }

  private static Row row(ResultSet row) throws SQLException {
    return new Row(
        row.getInt(1),
        Json.read(row.getString(2), PackBase.class),
        row.getString(3),
        row.getObject(4, OffsetDateTime.class).toInstant());
  }
}
