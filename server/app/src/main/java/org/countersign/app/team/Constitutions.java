package org.countersign.app.team;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.core.pack.Constitution;
import org.countersign.core.pack.Pack;
import org.countersign.pack.PackFiles;

/** What the bots of a task that is submitted now are told first. */
@Service
public final class Constitutions {
  private final String text = new Pack(PackFiles.read()).constitution();
  private final Database database;
  private final Decisions decisions;

  @Inject
  Constitutions(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  public Constitution of(Caller caller, String team) {
    return database.call(
        caller.organisation(),
        tx -> new Constitution(text, decisions.policy(tx, Access.team(tx, caller, team)).rules()));
  }
}
