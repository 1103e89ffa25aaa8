package org.countersign.core.authority;

import org.countersign.core.Named;

/** Whether a second person said yes, or else why one was enough. The entry says which. */
public enum FourEyes implements Named {
  KEPT,
  TEAM_OF_ONE,
  OFF,
  /** The only approver named a second one. Without this, such a team could change nothing. */
  NO_OTHER_APPROVER
}
