package org.countersign.core.witness;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a team and its peers have cosigned each other's ledgers.
 *
 * @param key with which the team cosigns, once it has a name among peers
 * @param size of the team's own ledger
 * @param alarms newest first
 */
public record WitnessList(
    @Nullable String key,
    long size,
    List<Pair> peers,
    List<AlarmView> alarms,
    boolean mayAsk,
    boolean maySettle) {
  /**
   * One Countersign peer.
   *
   * @param active whether checkpoints pass now
   * @param key with which the peer cosigns
   * @param ours what it has cosigned of the team's ledger
   * @param theirs what the team has cosigned of its ledger
   * @param offeredAt of the last offer, if no cosignature has come since
   */
  public record Pair(
      String peer,
      boolean active,
      @Nullable String key,
      @Nullable Seen ours,
      @Nullable Seen theirs,
      @Nullable Instant offeredAt) {}

  /** A checkpoint, and when it was cosigned. */
  public record Seen(long size, Instant at, String checkpoint) {}

  public List<AlarmView> openWith(String peer) {
    return alarms.stream()
        .filter(alarm -> alarm.peer().equals(peer) && alarm.settled() == null)
        .toList();
  }

  public Optional<Pair> with(String peer) {
    return peers.stream().filter(pair -> pair.peer().equals(peer)).findFirst();
  }
}
