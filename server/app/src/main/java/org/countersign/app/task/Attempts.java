package org.countersign.app.task;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.run.Launches;
import org.countersign.app.store.Database;
import org.countersign.core.records.Read.What;
import org.countersign.core.task.LaunchView;

/** Reads what a task's runs were started with. */
@Service
public final class Attempts {
  private final Database database;
  private final Ledger ledger;

  @Inject
  Attempts(Database database, Ledger ledger) {
    this.database = database;
    this.ledger = ledger;
  }

  public LaunchView launch(Caller caller, String team, String id, String run) {
    return database.call(
        caller.organisation(),
        tx -> {
          Task task = Task.find(tx, caller, team, id);
          LaunchView launch =
              Launches.read(
                  tx, task.row().id(), ledger.chain(tx, task.team(), task.row().chain()), run);
          Reads.note(tx, caller, What.PROMPT, task.team(), task.row().name(), run);
          return launch;
        });
  }
}
