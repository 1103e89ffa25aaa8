package org.countersign.app.post;

import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Peers;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Arrival;

/** Takes lines from any way. Each is refused on the record, or stored once. */
@Service
public final class Arrivals {
  /** So that the team's lock is held only briefly. */
  static final int BATCH = 100;

  static final int BATCH_BYTES = 4 << 20;

  private final Database database;
  private final Decisions decisions;
  private final Peers peers;
  private final Identities identities;
  private final Outbox outbox;
  private final Instance<Handler> handlers;

  @Inject
  Arrivals(
      Database database,
      Decisions decisions,
      Peers peers,
      Identities identities,
      Outbox outbox,
      Instance<Handler> handlers) {
    this.database = database;
    this.decisions = decisions;
    this.peers = peers;
    this.identities = identities;
    this.outbox = outbox;
    this.handlers = handlers;
  }

  public Arrival take(TeamId team, Way way, byte[] line) {
    return take(team, way, List.of(line)).getFirst();
  }

  /** Each line stands alone. */
  public List<Arrival> take(TeamId team, Way way, List<byte[]> lines) {
    List<Arrival> arrivals = new ArrayList<>();
    while (arrivals.size() < lines.size()) {
      List<byte[]> rest = lines.subList(arrivals.size(), lines.size());
      arrivals.addAll(
          inBatch(
              team,
              way,
              batch -> {
                List<Arrival> taken = new ArrayList<>();
                while (taken.size() < rest.size() && !batch.isFull()) {
                  taken.add(batch.take(rest.get(taken.size()), null));
                }
                return taken;
              }));
    }
    return arrivals;
  }

  /**
   * Runs the work in one transaction, under the team's lock. When a handler refuses a line, all is
   * rolled back and the work runs again, with that line refused.
   */
  <T> T inBatch(TeamId team, Way way, Function<Batch, T> work) {
    Map<Integer, Refusal> rejected = new HashMap<>();
    while (true) {
      try {
        return database.call(
            team.organisation(),
            tx -> {
              LockedTeam locked = decisions.lock(tx, team);
              return work.apply(
                  new Batch(locked, way, checks(tx, team), outbox, handlers, rejected));
            });
      } catch (Batch.Rejected again) {
        rejected.put(again.position, again.refusal);
      }
    }
  }

  Checks checks(Tx tx, TeamId team) {
    return new Checks(tx, team, identities.require(tx, team), peers);
  }
}
