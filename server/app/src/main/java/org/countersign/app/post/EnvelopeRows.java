package org.countersign.app.post;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.authority.LockedTeam;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.envelope.Bodies;
import org.countersign.core.envelope.Header;
import org.countersign.core.envelope.Opened;
import org.countersign.core.peer.Way;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Writes a team's envelopes, under its lock. */
record EnvelopeRows(LockedTeam team) {

  /** One that is for a person also gets a number, and the first entry of its chain. */
  StoredEnvelope add(
      String actor, Opened opened, String line, EnvelopeState state, @Nullable Way cameBy) {
    Header header = opened.envelope().header();
    boolean incoming = cameBy != null;
    boolean forPerson = header.kind().forPerson();
    boolean kept = state == EnvelopeState.HELD || state == EnvelopeState.QUEUED;
    String body = Json.write(Bodies.write(opened.envelope().body()));
    Instant now = team.decisions().now();
    StoredEnvelope stored =
        team.tx()
            .one(
                """
                insert into envelope (id, team_id, number, incoming, peer, envelope_id, kind, seq, expires_at, header,
                  signer, encrypted, line, body, state, way, created_at, changed_at)
                values (?, ?, case when ? then (select coalesce(max(number), 0) + 1 from envelope where team_id = ?) end,
                  ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                returning
                """
                    + StoredEnvelope.COLUMNS,
                StoredEnvelope::read,
                UUID.randomUUID(),
                team.id().team(),
                forPerson && kept,
                team.id().team(),
                incoming,
                incoming ? header.from() : header.to(),
                header.id(),
                header.kind().name(),
                header.seq(),
                header.exp(),
                Json.write(header),
                opened.signer().fingerprint(),
                opened.encrypted(),
                kept ? line : null,
                kept ? body : null,
                state.name(),
                cameBy == null ? null : cameBy.name(),
                now,
                now);
    if (stored.number() > 0) {
      note(
          stored,
          state,
          actor,
          Map.of(
              "id", header.id(),
              "what", header.kind().word(),
              "data_class", header.dataClass().word(),
              "signer", stored.signer(),
              "digest", digest(header, line, body)));
    }
    return stored;
  }

  /** Changes the state, with the entry that says so. */
  void move(
      StoredEnvelope stored,
      EnvelopeState state,
      @Nullable String remark,
      String actor,
      Map<String, ?> data) {
    team.tx()
        .update(
            "update envelope set state = ?, remark = ?, changed_at = ? where id = ?",
            state.name(),
            remark == null ? null : Printable.clip(Printable.line(remark), Outbox.LONGEST_REMARK),
            team.decisions().now(),
            stored.key());
    if (stored.number() > 0) {
      note(stored, state, actor, data);
    }
  }

  private void note(StoredEnvelope stored, EnvelopeState state, String actor, Map<String, ?> data) {
    Map<String, Object> members = new HashMap<>(data);
    members.put("envelope", stored.name());
    members.put(stored.incoming() ? "from" : "to", stored.peer());
    team.ledger().append(stored.chain(), kindOf(state), actor, members);
  }

  static String kindOf(EnvelopeState state) {
    return "envelope-" + state.word();
  }

  /** The line has a signature, so the digest gives no erased body away. */
  static String digest(Header header, String line, String body) {
    return Sha256.hex(String.join("\n", Json.write(header), line, body));
  }
}
