package org.countersign.core.team;

import java.util.List;
import org.countersign.core.Named;

/** What a role may use. A bot has it only if its own sandbox has it too. */
public enum RoleTool implements Named {
  /** Its changes to the workspace are kept. */
  WRITE,
  /** Hosts, services and remote connectors, beside its model. */
  NETWORK,
  WEB_SEARCH;

  /** What this release gives the role. */
  public static List<RoleTool> shippedWith(Role role) {
    if (role == Role.LEAD) {
      return List.of();
    }
    return role.judges() ? List.of(NETWORK, WEB_SEARCH) : List.of(values());
  }
}
