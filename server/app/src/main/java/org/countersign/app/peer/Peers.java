package org.countersign.app.peer;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Frozen;
import org.countersign.core.Refusal;
import org.countersign.core.peer.Peer;
import org.countersign.core.text.Printable;

/**
 * A team's peers, as its authority chain has them. Each is stored under the digest that a signed
 * entry names, so an edited row is refused and widens nothing.
 */
@Service
public final class Peers {
  private final Decisions decisions;

  @Inject
  Peers(Decisions decisions) {
    this.decisions = decisions;
  }

  /** By name, the revoked and expired ones included. */
  public List<Peer> all(Tx tx, TeamId team) {
    return decisions.standing(tx, team).peers().values().stream()
        .map(digest -> Frozen.read(tx, team, digest, Peer.class))
        .toList();
  }

  /** Those with which envelopes may pass now. */
  public List<Peer> active(Tx tx, TeamId team) {
    return all(tx, team).stream().filter(peer -> peer.closed(decisions.now()).isEmpty()).toList();
  }

  /** In any state: ask {@link Peer#closed}. */
  public Optional<Peer> find(Tx tx, TeamId team, String name) {
    return Optional.ofNullable(decisions.standing(tx, team).peers().get(name))
        .map(digest -> Frozen.read(tx, team, digest, Peer.class));
  }

  /** In any state. Refuses a name that the team has never paired with. */
  public Peer get(Tx tx, TeamId team, String name) {
    return find(tx, team, name)
        .orElseThrow(() ->
            Refusal.notFound(
                "peer-unknown",
                "The team has no peer %s.".formatted(Printable.quoted(name)),
                "`countersign peer list` shows all."));
  }

  /** Refuses one that is unknown, expired or revoked. */
  public Peer require(Tx tx, TeamId team, String name) {
    Peer peer = get(tx, team, name);
    Optional<Refusal> closed = peer.closed(decisions.now());
    if (closed.isPresent()) {
      throw closed.get();
    }
    return peer;
  }
}
