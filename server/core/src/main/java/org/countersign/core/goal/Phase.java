package org.countersign.core.goal;

import org.countersign.core.Named;

/** Where a goal is. It leaves each phase only on a person's yes. */
public enum Phase implements Named {
  /** Is this what is wanted? */
  INIT,
  /** Is this the plan? */
  CONCEPT,
  /** Are its tasks done? */
  REALIZE,
  /** Is the goal met? */
  VERIFY
}
