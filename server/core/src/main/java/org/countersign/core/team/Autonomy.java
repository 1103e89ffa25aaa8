package org.countersign.core.team;

import org.countersign.core.Named;

/** Who makes a team's reversible decisions. */
public enum Autonomy implements Named {
  /** A person. */
  ASK,
  /** The decide bot. */
  AUTO
}
