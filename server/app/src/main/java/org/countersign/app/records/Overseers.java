package org.countersign.app.records;

import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.people.Roles;
import org.countersign.app.people.TokenLimits;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;

/** Who may read or set what spans a whole organisation. */
public final class Overseers {
  private Overseers() {}

  public static void require(Tx tx, Caller caller) {
    requireAllTeams(caller);
    Authority.require(new Act.Oversee(People.find(tx, caller.person()).oversees()));
  }

  public static void requireAdmin(Tx tx, Caller caller) {
    requireAllTeams(caller);
    Roles.requireAdmin(tx, caller);
  }

  public static void requireAllTeams(Caller caller) {
    TokenLimits limits = caller.limits();
    if (limits != null && limits.team() != null) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "scope-missing",
          "This reaches beyond the one team that the token is limited to.",
          "Use a token without a team.");
    }
  }
}
