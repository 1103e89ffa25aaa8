package org.countersign.app.memory;

import jakarta.inject.Inject;
import java.time.Duration;
import java.util.OptionalInt;
import org.countersign.app.Service;
import org.countersign.app.jobs.Chore;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.task.Receipts;

/** Indexes the tasks that an earlier release has left, also one that still runs beside this. */
@Service
public final class Backlog {

  private final Chore chore = new Chore("memory-index");
  private final Database database;

  @Inject
  public Backlog(Database database) {
    this.database = database;
  }

  public void start() {
    chore.repeat(
        Duration.ofSeconds(5), Duration.ofHours(6), () -> chore.forEachTeam(database, this::index));
  }

  public void stop() {
    chore.stop();
  }

  /** In short transactions, since the team's acts wait for the one that is open. */
  public void index(TeamId team) {
    OptionalInt next = OptionalInt.of(0);
    while (next.isPresent() && !chore.isStopped()) {
      int after = next.getAsInt();
      next = database.call(team.organisation(), tx -> Receipts.catchUp(tx, team, after));
    }
  }
}
