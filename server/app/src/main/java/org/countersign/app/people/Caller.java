package org.countersign.app.people;

import java.io.Serializable;
import java.util.UUID;

/** A person who has signed in. What they may do is looked up anew for each act. */
public record Caller(UUID organisation, UUID person) implements Serializable {
  /** How the ledger names them. */
  public String actor() {
    return People.ACTOR_PREFIX + person;
  }
}
