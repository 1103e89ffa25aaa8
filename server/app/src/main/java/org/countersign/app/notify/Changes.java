package org.countersign.app.notify;

import java.util.Map;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Overseers;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.ledger.Chains;

/** An admin's change to where notifications go, which each team's ledger gets. */
record Changes(Tx tx, Caller caller, Decisions decisions) {
  static Changes begin(Tx tx, Caller caller, Decisions decisions) {
    Overseers.requireAdmin(tx, caller);
    Access.lockTeams(tx);
    return new Changes(tx, caller, decisions);
  }

  void record(String kind, Map<String, ?> data) {
    for (LockedTeam team : decisions.lockAll(tx, Access.all(tx))) {
      team.ledger().append(Chains.ORGANISATION, kind, caller.actor(), data);
    }
    Watch.enlist(tx);
  }
}
