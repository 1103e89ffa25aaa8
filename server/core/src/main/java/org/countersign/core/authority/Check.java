package org.countersign.core.authority;

import org.countersign.core.Named;

/** The checks that a waiver can lift. No other can be waived. */
public enum Check implements Named {
  /** A change stays inside its brief's Paths. */
  PATHS,
  /** The repository's gate command succeeds. */
  GATE_COMMAND,
  /** Enough reviews approve the commit. */
  REVIEW,
  /** No advisory holds for a new dependency. */
  ADVISORY,
  /** Each new dependency is known to have been out for 14 days. */
  COOLDOWN,
  /** The threat snapshots that new dependencies are checked against are fresh. */
  THREAT_SNAPSHOT
}
