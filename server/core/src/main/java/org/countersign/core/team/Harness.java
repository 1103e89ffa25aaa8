package org.countersign.core.team;

import org.countersign.core.Named;

/** The program that a bot runs. */
public enum Harness implements Named {
  CLAUDE,
  CODEX,
  COMMAND
}
