package org.countersign.app.team;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.core.brief.Brief;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.Repertoire;
import org.countersign.core.pack.RepertoireView;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.countersign.pack.PackFiles;

/** A team's classes and flows, as a brief that is submitted now finds them. */
@Service
public final class Repertoires {
  public static final Pack SHIPPED = new Pack(PackFiles.read());

  private final Database database;
  private final Decisions decisions;

  @Inject
  Repertoires(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  public RepertoireView of(Caller caller, String team) {
    return under(policy(caller, team)).view();
  }

  /** For a brief that is submitted later, so that its author hears now what would refuse it. */
  public Brief read(Caller caller, String team, String text, String fileName) {
    return read(policy(caller, team), Printable.storable(text), fileName);
  }

  public static Repertoire under(TeamSpec policy) {
    return new Repertoire(SHIPPED, policy.method());
  }

  /** Reads a brief as its submission under this policy will. */
  public static Brief read(TeamSpec policy, String text, String fileName) {
    return under(policy).read(text, fileName, policy.repositories());
  }

  private TeamSpec policy(Caller caller, String team) {
    return database.call(
        caller.organisation(), tx -> decisions.policy(tx, Access.team(tx, caller, team)));
  }

  static void check(TeamSpec policy, String fileName) {
    Repertoire.check(SHIPPED, policy, fileName);
  }
}
