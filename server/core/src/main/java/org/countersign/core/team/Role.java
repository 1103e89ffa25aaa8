package org.countersign.core.team;

import org.countersign.core.Named;

/** What a bot is for. */
public enum Role implements Named {
  WORKER,
  REVIEW,
  DECIDE,
  PLANNER,
  SECURITY,
  LEAD,
  SCOUT,
  BUGFIXER,
  RESEARCH,
  WRITER,
  TESTER,
  OPS;

  /** Such a role is off until the team has a bot for it. */
  public boolean isSpecialist() {
    return this == RESEARCH || this == WRITER || this == TESTER || this == OPS;
  }

  /**
   * Such a bot gets a read-only workspace and a copy of the base, and keeps nothing between runs.
   */
  public boolean judges() {
    return this == REVIEW || this == SECURITY;
  }
}
