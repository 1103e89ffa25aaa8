package org.countersign.app.post;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.ledger.Chains;
import org.countersign.core.peer.Way;
import org.countersign.core.text.Printable;

/**
 * Records refused envelopes. They are counted by day, peer, way and code, and only the first of
 * each count is an entry of the ledger. So a flood adds neither rows nor entries.
 */
record Refused(Decisions decisions, Tx tx, TeamId team) {
  /** The peer of a line whose sender is not known. */
  static final String STRANGER = "";

  static final String CHAIN = Chains.POST;

  void record(String peer, Way way, Refusal why) {
    Instant now = decisions.now();
    String reason = Printable.clip(Printable.line(why.reason()), Outbox.LONGEST_REMARK);
    Object[] values = {
      now,
      reason,
      team.team(),
      LocalDate.ofInstant(now, ZoneOffset.UTC),
      peer,
      way.name(),
      why.code()
    };
    String count =
        """
        update envelope_refusal set times = times + 1, last_at = ?, last_reason = ?
        where (team_id, day, peer, way, code) = (?, ?, ?, ?, ?)
        """;
    if (tx.update(count, values) > 0) {
      return;
    }
    LockedTeam locked = decisions.lock(tx, team);
    if (tx.update(count, values) == 0) {
      tx.update(
          "insert into envelope_refusal (times, last_at, last_reason, team_id, day, peer, way, code) values (1, ?, ?, ?, ?, ?, ?, ?)",
          values);
      locked
          .ledger()
          .append(
              CHAIN,
              "arrival-refused",
              Authority.SERVER,
              Map.of("from", peer, "way", way.word(), "code", why.code()));
    }
  }
}
