package org.countersign.app.audit;

import jakarta.inject.Inject;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;

/** Keeps each team's search index up with its ledger, so that no act has to pay for that. */
@Service
public final class Indexer {
  private static final Logger LOG = Logger.getLogger(Indexer.class.getName());

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("search-index").factory());
  private final Database database;

  @Inject
  public Indexer(Database database) {
    this.database = database;
  }

  public void start() {
    var _ = timer.scheduleWithFixedDelay(() -> logged(this::indexAll), 1, 10, TimeUnit.MINUTES);
  }

  public void stop() {
    timer.shutdownNow();
  }

  /** In short transactions, since an erasure waits for the one that is open. */
  public void index(TeamId team) {
    OptionalLong next = OptionalLong.of(0);
    while (next.isPresent() && !timer.isShutdown()) {
      long block = next.getAsLong();
      next =
          database.call(
              team.organisation(), tx -> new SearchIndex(tx, team.team()).extendFrom(block));
    }
  }

  void indexAll() {
    for (UUID organisation : database.organisations()) {
      database.call(organisation, Access::all).forEach(team -> logged(() -> index(team)));
    }
  }

  private static void logged(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException failure) {
      LOG.log(Level.WARNING, "The search index is left for the next round.", failure);
    }
  }
}
