package org.countersign.app.permit;

import jakarta.inject.Inject;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.people.Organisations;
import org.countersign.app.people.Roles;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Permits;
import org.countersign.core.ledger.Chains;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The operator's list for each organisation. Without a name, it is the caller's own. */
@Service
public final class PermitChanges {
  private final Database database;
  private final Permitted permitted;
  private final Operators operators;
  private final Organisations organisations;
  private final Decisions decisions;

  @Inject
  PermitChanges(
      Database database,
      Permitted permitted,
      Operators operators,
      Organisations organisations,
      Decisions decisions) {
    this.database = database;
    this.permitted = permitted;
    this.operators = operators;
    this.organisations = organisations;
    this.decisions = decisions;
  }

  /** An admin may read their own organisation's. */
  public Permits list(Caller caller, @Nullable String organisation) {
    if (organisation != null) {
      return permitted.of(operated(caller, organisation));
    }
    database.run(
        caller.organisation(),
        tx -> {
          if (!operators.includes(tx, caller)) {
            Roles.requireAdmin(tx, caller);
          }
        });
    return permitted.of(caller.organisation());
  }

  public Permits add(Caller caller, @Nullable String organisation, String typed) {
    UUID id = operated(caller, organisation);
    String entry = Permits.newEntry(typed);
    return database.call(
        id,
        tx -> {
          Access.lockTeams(tx);
          if (!permitted.of(tx).entries().contains(entry)) {
            permitted.add(tx, entry);
            record(tx, caller, "permit-added", entry);
          }
          return permitted.of(tx);
        });
  }

  /** It holds from the next run, fetch or push on. */
  public Permits remove(Caller caller, @Nullable String organisation, String typed) {
    UUID id = operated(caller, organisation);
    String entry = Permits.entry(typed);
    return database.call(
        id,
        tx -> {
          Access.lockTeams(tx);
          if (!permitted.of(tx).entries().contains(entry)) {
            throw Refusal.notFound(
                "permit-unknown",
                "There is no permit for %s.".formatted(Printable.quoted(entry)),
                "`countersign permit list` shows all.");
          }
          permitted.remove(tx, entry);
          record(tx, caller, "permit-removed", entry);
          return permitted.of(tx);
        });
  }

  private void record(Tx tx, Caller caller, String kind, String entry) {
    for (LockedTeam team : decisions.lockAll(tx, Access.all(tx))) {
      team.ledger().append(Chains.ORGANISATION, kind, caller.actor(), Map.of("entry", entry));
    }
  }

  private UUID operated(Caller caller, @Nullable String organisation) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
    return organisation == null ? caller.organisation() : organisations.require(organisation);
  }
}
