package org.countersign.app.siem;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.store.Tx;
import org.countersign.core.ledger.Entry;
import org.jspecify.annotations.Nullable;

/** One organisation's rows of how far a receiver has confirmed each ledger. */
record Positions(Tx tx, String receiver) {
  /**
   * A team's ledger, as far as this receiver is concerned.
   *
   * @param size how many entries it has
   * @param known whether it has a row yet
   */
  record Position(
      UUID team,
      String name,
      boolean known,
      long next,
      long size,
      @Nullable Instant sentAt,
      @Nullable String problem) {
    /** A ledger that has lost entries is due too, so that it is found to be stopped. */
    boolean isDue() {
      return next != size || problem != null;
    }
  }

  List<Position> all() {
    return tx.list(
        """
        select t.id, t.name, p.team_id is not null, coalesce(p.next_leaf, 0),
               (select coalesce(max(leaf), -1) + 1 from ledger_entry where team_id = t.id), p.sent_at, p.problem
        from team t left join siem_position p on p.team_id = t.id and p.receiver = ?
        order by t.id
        """,
        Positions::read,
        receiver);
  }

  private static Position read(ResultSet row) throws SQLException {
    OffsetDateTime sentAt = row.getObject(6, OffsetDateTime.class);
    return new Position(
        row.getObject(1, UUID.class),
        row.getString(2),
        row.getBoolean(3),
        row.getLong(4),
        row.getLong(5),
        sentAt == null ? null : sentAt.toInstant(),
        row.getString(7));
  }

  void add(UUID team) {
    tx.update(
        "insert into siem_position (team_id, receiver) values (?, ?) on conflict do nothing",
        team,
        receiver);
  }

  /** Where a receiver stands: before the entry {@code next}, and after the one with that hash. */
  record Mark(long next, @Nullable String lastHash) {}

  /** Empty while another server is sending this team's entries. */
  Optional<Mark> lock(UUID team) {
    return tx.first(
        "select next_leaf, last_hash from siem_position where team_id = ? and receiver = ? for no key update skip locked",
        row -> new Mark(row.getLong(1), row.getString(2)),
        team,
        receiver);
  }

  void advance(UUID team, Entry last, Instant now) {
    tx.update(
        "update siem_position set next_leaf = ?, last_hash = ?, sent_at = ? where team_id = ? and receiver = ?",
        last.index() + 1,
        last.leafHash().hex(),
        now,
        team,
        receiver);
  }

  void note(UUID team, @Nullable String problem) {
    tx.update(
        "update siem_position set problem = ? where team_id = ? and receiver = ?",
        problem,
        team,
        receiver);
  }

  Optional<byte[]> entry(UUID team, long index) {
    return entries(team, index, index + 1).stream().findFirst();
  }

  /** The exact bytes of the entries {@code from} to {@code to - 1}. */
  List<byte[]> entries(UUID team, long from, long to) {
    return tx.list(
        "select entry from ledger_entry where team_id = ? and leaf >= ? and leaf < ? order by leaf",
        row -> row.getBytes(1),
        team,
        from,
        to);
  }
}
