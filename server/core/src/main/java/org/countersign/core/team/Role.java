package org.countersign.core.team;

import org.countersign.core.Named;

/** What a bot is for. */
public enum Role implements Named {
  WORKER,
  REVIEW,
  DECIDE,
  PLANNER
}
