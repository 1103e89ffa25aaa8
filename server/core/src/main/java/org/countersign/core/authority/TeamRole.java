package org.countersign.core.authority;

import org.countersign.core.Named;

/** What a person is in a team. */
public enum TeamRole implements Named {
  ADMIN,
  LEAD,
  APPROVER
}
