package org.countersign.core.post;

import java.time.Instant;
import java.util.List;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Kind;
import org.countersign.core.peer.Way;
import org.jspecify.annotations.Nullable;

/**
 * What a team has sent, how its ways to its peers stand, and what it has refused.
 *
 * @param inboxPath below the server's address: where peers send to over HTTPS
 * @param envelopes the newest of a person's kinds
 * @param refusals of the last 30 days, newest first
 */
public record OutboxView(
    @Nullable String inboxPath,
    boolean mayAct,
    List<PeerWay> ways,
    List<Outgoing> envelopes,
    List<RefusalCount> refusals) {

  /**
   * The way to one peer.
   *
   * @param waiting how many envelopes of any kind, receipts included, have yet to leave
   * @param pulledAt when its mailbox was last asked
   * @param problem why nothing passes, or why the last try failed
   */
  public record PeerWay(
      String peer,
      Dialect dialect,
      Way way,
      int waiting,
      @Nullable Instant pulledAt,
      @Nullable String problem,
      List<StoppedRef> stopped) {}

  /** {@code cause} is {@code rewound}, {@code not-linear} or {@code invalid}. */
  public record StoppedRef(String ref, String cause, String reason, Instant since) {}

  /**
   * One envelope to a peer.
   *
   * @param way by which it last went
   * @param remark why it waits or failed, or the peer's reason
   */
  public record Outgoing(
      String name,
      String id,
      String peer,
      Kind kind,
      EnvelopeState state,
      @Nullable Way way,
      Instant queuedAt,
      Instant expiresAt,
      int attempts,
      @Nullable Instant nextTryAt,
      @Nullable String remark) {}

  /** The refusals of one day with one code. Without a peer, the sender is not known. */
  public record RefusalCount(
      @Nullable String peer, Way way, String code, long times, Instant lastAt, String lastReason) {}
}
