package org.countersign.app.peer;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.core.authority.Act;
import org.countersign.core.peer.IdentityView;

/** Hands a team's new keys over to its peers, and takes theirs. */
@Service
public final class Rotations {
  private final Database database;
  private final Decisions decisions;
  private final Identities identities;

  @Inject
  Rotations(Database database, Decisions decisions, Identities identities) {
    this.database = database;
    this.decisions = decisions;
    this.identities = identities;
  }

  /** New signing, age and witness keys. It lets nobody in, and so needs no approval. */
  public IdentityView rotate(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Federate());
          identities.reissue(team, caller.actor(), true, card -> {});
          return identities.view(tx, team.id()).orElseThrow();
        });
  }
}
