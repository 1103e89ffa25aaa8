package org.countersign.app.post;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Header;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.Way;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * An envelope that has come in or is to go out, without its content: {@link StoredEnvelopes} reads
 * that.
 *
 * @param key of its row
 * @param number within the team; 0 for the server's own kinds
 * @param signer the key's fingerprint
 * @param way by which it came, or last went
 * @param remark why it was declined or has not arrived, perhaps in the peer's words
 */
public record StoredEnvelope(
    UUID key,
    int number,
    boolean incoming,
    Header header,
    String signer,
    boolean encrypted,
    EnvelopeState state,
    @Nullable Way way,
    @Nullable String remark,
    Instant createdAt,
    Instant changedAt,
    boolean erased) {
  static final String COLUMNS =
      "id, number, incoming, header, signer, encrypted, state, way, remark, created_at, changed_at, line is null as erased";

  /** The id that both sides know it by. */
  public String id() {
    return header.id();
  }

  /** Such as E-7. The server's own kinds go by their id. */
  public String name() {
    return number == 0 ? id() : "E-" + number;
  }

  public Kind kind() {
    return header.kind();
  }

  public String peer() {
    return incoming ? header.from() : header.to();
  }

  /** Whether it is still on its way. One that has left for WOUF is as far as it gets. */
  boolean awaitsReceipt() {
    return state == EnvelopeState.QUEUED
        || (state == EnvelopeState.SENT && header.dialect() != Dialect.WOUF);
  }

  /** Its chain in the ledger. Only a person's kinds have one. */
  public String chain() {
    return "envelope:" + name();
  }

  /** The condition may end in an order and a limit. */
  public static List<StoredEnvelope> where(
      Tx tx, TeamId team, String condition, Object... parameters) {
    return tx.list(
        "select %s from envelope where team_id = ? and %s".formatted(COLUMNS, condition),
        StoredEnvelope::read,
        Stream.concat(Stream.of(team.team()), Stream.of(parameters)).toArray());
  }

  static Optional<StoredEnvelope> byId(
      Tx tx, TeamId team, String peer, boolean incoming, String id) {
    return where(
            tx,
            team,
            "envelope_id = ? and peer = ? and incoming = ?",
            Printable.storable(id),
            peer,
            incoming)
        .stream()
        .findFirst();
  }

  static StoredEnvelope read(ResultSet row) throws SQLException {
    String way = row.getString("way");
    return new StoredEnvelope(
        row.getObject("id", UUID.class),
        row.getInt("number"),
        row.getBoolean("incoming"),
        Json.read(row.getString("header"), Header.class),
        row.getString("signer"),
        row.getBoolean("encrypted"),
        EnvelopeState.valueOf(row.getString("state")),
        way == null ? null : Way.valueOf(way),
        row.getString("remark"),
        row.getObject("created_at", OffsetDateTime.class).toInstant(),
        row.getObject("changed_at", OffsetDateTime.class).toInstant(),
        row.getBoolean("erased"));
  }
}
