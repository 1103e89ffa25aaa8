package org.countersign.app.people;

import java.io.Serializable;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A person who has signed in. What they may do is looked up anew for each act.
 *
 * @param limits those of the named token with which they came, if any
 */
public record Caller(UUID organisation, UUID person, @Nullable TokenLimits limits)
    implements Serializable {
  public Caller(UUID organisation, UUID person) {
    this(organisation, person, null);
  }

  public boolean may(Scope scope) {
    return limits == null || limits.scopes().contains(scope);
  }

  public boolean reaches(UUID team) {
    return limits == null || limits.team() == null || team.equals(limits.team());
  }

  /** How the ledger names them. */
  public String actor() {
    return People.ACTOR_PREFIX + person;
  }
}
