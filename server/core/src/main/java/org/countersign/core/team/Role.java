package org.countersign.core.team;

import org.countersign.core.Named;

/** What a bot is for. */
public enum Role implements Named {
  WORKER,
  REVIEW,
  DECIDE,
  PLANNER,
  SECURITY;

  /**
   * Such a bot gets a read-only workspace and a copy of the base, and keeps nothing between runs.
   */
  public boolean judges() {
    return this == REVIEW || this == SECURITY;
  }
}
