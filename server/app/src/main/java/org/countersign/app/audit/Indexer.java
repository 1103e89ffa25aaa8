package org.countersign.app.audit;

import jakarta.inject.Inject;
import java.time.Duration;
import java.util.OptionalLong;
import org.countersign.app.Service;
import org.countersign.app.jobs.Chore;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;

/** Keeps each team's search index up with its ledger, so that no act has to pay for that. */
@Service
public final class Indexer {

  private final Chore chore = new Chore("search-index");
  private final Database database;

  @Inject
  public Indexer(Database database) {
    this.database = database;
  }

  public void start() {
    chore.repeat(
        Duration.ofMinutes(1),
        Duration.ofMinutes(10),
        () -> chore.forEachTeam(database, this::index));
  }

  public void stop() {
    chore.stop();
  }

  /** In short transactions, since an erasure waits for the one that is open. */
  public void index(TeamId team) {
    OptionalLong next = OptionalLong.of(0);
    while (next.isPresent() && !chore.isStopped()) {
      long block = next.getAsLong();
      next =
          database.call(
              team.organisation(), tx -> new SearchIndex(tx, team.team()).extendFrom(block));
    }
  }
}
