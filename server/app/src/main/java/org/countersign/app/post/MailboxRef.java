package org.countersign.app.post;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.git.Mailbox;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Authority;
import org.countersign.core.peer.Peer;
import org.jspecify.annotations.Nullable;

/**
 * How far one ref of a mailbox has been followed.
 *
 * @param owner the team that writes it
 * @param accepted the commit up to which a person has accepted merges
 * @param problem of the last try
 */
record MailboxRef(
    TeamId team,
    String address,
    String owner,
    String ref,
    @Nullable CommitId tip,
    @Nullable CommitId accepted,
    Mailbox.@Nullable Break broken,
    @Nullable Instant brokenAt,
    @Nullable String problem,
    @Nullable Instant lookedAt,
    Instant dueAt) {
  private static final int MOST_WAITING = 200;
  private static final String KEY = " where (team_id, address, ref) = (?, ?, ?)";

  /** The ref that this owner writes in the peer's mailbox. */
  static MailboxRef of(Tx tx, TeamId team, Peer peer, String owner) {
    String address = Objects.requireNonNull(peer.terms().route().address());
    String ref = peer.dialect().ref(owner);
    return tx.first(
            "select tip, accepted, broken, broken_at, problem, looked_at, due_at from mailbox_ref"
                + KEY,
            row -> {
              String broken = row.getString(3);
              return new MailboxRef(
                  team,
                  address,
                  owner,
                  ref,
                  commit(row.getString(1)),
                  commit(row.getString(2)),
                  broken == null ? null : Mailbox.Break.valueOf(broken),
                  instant(row.getObject(4, OffsetDateTime.class)),
                  row.getString(5),
                  instant(row.getObject(6, OffsetDateTime.class)),
                  row.getObject(7, OffsetDateTime.class).toInstant());
            },
            team.team(),
            address,
            ref)
        .orElseGet(() ->
            new MailboxRef(
                team, address, owner, ref, null, null, null, null, null, null, Instant.EPOCH));
  }

  /** False if another server has moved or stopped it since {@code from}. */
  boolean isAt(Tx tx, @Nullable CommitId from) {
    return tx.one(
        "select count(*) from mailbox_ref"
            + KEY
            + " and tip is not distinct from ?::text and broken is null",
        row -> row.getInt(1) > 0,
        team.team(),
        address,
        ref,
        hex(from));
  }

  /** While somebody is at work on it, the timer need not be. It also makes the row. */
  void putOff(Tx tx, Instant until) {
    tx.update(
        """
        insert into mailbox_ref (team_id, address, ref, due_at) values (?, ?, ?, ?)
        on conflict (organisation_id, team_id, address, ref) do update set due_at = excluded.due_at
        """,
        team.team(),
        address,
        ref,
        until);
  }

  void moveTo(Tx tx, CommitId commit) {
    set(tx, "tip = ?", commit.hex());
  }

  /** The commits that were refused for a cause that may pass, oldest first. */
  List<CommitId> waiting(Tx tx) {
    return tx.list(
        "select unnest(waiting) from mailbox_ref" + KEY,
        row -> new CommitId(row.getString(1)),
        team.team(),
        address,
        ref);
  }

  /** The oldest makes room. */
  void keepWaiting(Tx tx, CommitId commit) {
    set(
        tx,
        "waiting = waiting[cardinality(waiting) - ? + 2:] || ?::text",
        MOST_WAITING,
        commit.hex());
  }

  void stopWaiting(Tx tx, CommitId commit) {
    set(tx, "waiting = array_remove(waiting, ?::text)", commit.hex());
  }

  void looked(Tx tx, Instant now, @Nullable String trouble) {
    set(tx, "looked_at = ?, problem = ?", now, trouble);
  }

  void stop(LockedTeam locked, Mailbox.Break cause, @Nullable CommitId found) {
    if (!isAt(locked.tx(), tip)) {
      return;
    }
    set(
        locked.tx(),
        "broken = ?, found = ?, broken_at = ?",
        cause.name(),
        hex(found),
        locked.decisions().now());
    locked
        .ledger()
        .append(
            Refused.CHAIN,
            "mailbox-stopped",
            Authority.SERVER,
            Map.of(
                "ref", ref,
                "cause", cause.word(),
                "known", Objects.requireNonNullElse(hex(tip), ""),
                "found", Objects.requireNonNullElse(hex(found), "")));
  }

  /** It is read again from its start, with the merges that it had when it stopped. */
  void resume(LockedTeam locked, String actor) {
    set(
        locked.tx(),
        "tip = null, waiting = '{}', accepted = coalesce(found, accepted), broken = null, broken_at = null, due_at = ?",
        Instant.EPOCH);
    locked.ledger().append(Refused.CHAIN, "mailbox-resumed", actor, Map.of("ref", ref));
  }

  private void set(Tx tx, String columns, @Nullable Object... values) {
    tx.update(
        "update mailbox_ref set " + columns + KEY,
        Stream.concat(Arrays.stream(values), Stream.of(team.team(), address, ref)).toArray());
  }

  private static @Nullable String hex(@Nullable CommitId commit) {
    return commit == null ? null : commit.hex();
  }

  private static @Nullable CommitId commit(@Nullable String hex) {
    return hex == null ? null : new CommitId(hex);
  }

  private static @Nullable Instant instant(@Nullable OffsetDateTime time) {
    return time == null ? null : time.toInstant();
  }
}
