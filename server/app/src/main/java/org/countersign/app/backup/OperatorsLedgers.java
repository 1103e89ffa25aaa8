package org.countersign.app.backup;

import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;

/** The ledgers of the operator's own organisation, which take what is done to the installation. */
@Service
final class OperatorsLedgers {
  private static final Logger LOG = Logger.getLogger(OperatorsLedgers.class.getName());

  private final Database database;
  private final Decisions decisions;

  @Inject
  OperatorsLedgers(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  /** A ledger that is stopped is a reason for a backup, and must not prevent one. */
  void forEach(Consumer<LockedTeam> work) {
    for (UUID organisation : database.inDirectory(Gaps::tenants)) {
      for (TeamId team :
          database.call(
              organisation, tx -> Operators.areAtHome(tx) ? Access.all(tx) : List.<TeamId>of())) {
        try {
          database.run(organisation, tx -> work.accept(decisions.lock(tx, team)));
        } catch (Refusal stopped) {
          LOG.warning(stopped.getMessage());
        }
      }
    }
  }
}
