package org.countersign.core.authority;

import org.countersign.core.Named;

/** What a person is in a team. */
public enum TeamRole implements Named {
  ADMIN,
  LEAD,
  APPROVER,
  /** Submits briefs, and steers their own tasks. A lead may do all that a member may. */
  MEMBER
}
