package org.countersign.app.people;

import java.io.Serializable;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How far a named token narrows what its person may do.
 *
 * @param team the only team that it sees, if it is limited to one
 */
public record TokenLimits(Set<Scope> scopes, boolean service, @Nullable UUID team)
    implements Serializable {
  public TokenLimits {
    scopes = Set.copyOf(scopes);
  }
}
