package org.countersign.app.team;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Roles;
import org.countersign.app.store.Database;

/** Tells an open page whether to read anything again, by one index look-up for each team. */
@Service
public final class Pulse {
  private static final String ENTRIES =
      """
      select coalesce(sum((
        select leaf + 1 from ledger_entry where team_id = team.id order by leaf desc limit 1)), 0)
      from team where ? or id in (select team_id from team_role where person_id = ?)
      """;

  private final Database database;

  @Inject
  Pulse(Database database) {
    this.database = database;
  }

  /** A number that changes with each entry in the ledger of one of the person's teams. */
  public long of(Caller caller) {
    return database.call(
        caller.organisation(),
        tx ->
            tx.one(
                ENTRIES,
                row -> row.getLong(1),
                Roles.has(tx, caller, OrganisationRole.AUDITOR),
                caller.person()));
  }
}
