package org.countersign.app.server;

import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.people.FirstPerson;
import org.countersign.app.store.Database;

/** What happens, in which order, when the server starts and stops. */
@Service
class Lifecycle {
  private final Database database;
  private final FirstPerson firstPerson;

  @Inject
  Lifecycle(Database database, FirstPerson firstPerson) {
    this.database = database;
    this.firstPerson = firstPerson;
  }

  void start(@Observes Startup event) {
    firstPerson.ensure();
  }

  void stop(@Observes Shutdown event) {
    database.close();
  }
}
