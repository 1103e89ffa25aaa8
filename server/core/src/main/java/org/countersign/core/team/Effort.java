package org.countersign.core.team;

import org.countersign.core.Named;

/** How much a model reasons before it answers. */
public enum Effort implements Named {
  LOW,
  MEDIUM,
  HIGH,
  XHIGH,
  MAX
}
