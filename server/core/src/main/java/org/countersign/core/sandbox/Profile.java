package org.countersign.core.sandbox;

import org.countersign.core.Named;

/** How closely a bot is held. */
public enum Profile implements Named {
  /** It gets what its spec gives it. */
  CONFINED,
  /** It gets its model and the paths that are named, and nothing else. */
  EXCLUSIVE
}
