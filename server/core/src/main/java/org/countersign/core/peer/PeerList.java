package org.countersign.core.peer;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A team's peers.
 *
 * @param identity none until a lead has chosen the team's name
 * @param waiting the pairings and looser terms that wait for approval
 * @param mayPair whether the caller may pair, loosen terms and rotate the team's keys
 * @param mayNarrow whether the caller may tighten terms and revoke
 */
public record PeerList(
    @Nullable IdentityView identity,
    List<PeerView> peers,
    List<Waiting> waiting,
    boolean mayPair,
    boolean mayNarrow) {
  /** A request about a peer. */
  public record Waiting(String peer, String request, String summary) {}
}
