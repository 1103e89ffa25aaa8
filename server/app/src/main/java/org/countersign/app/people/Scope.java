package org.countersign.app.people;

import org.countersign.core.Named;

/** What a named token may be used for, within its person's roles. */
public enum Scope implements Named {
  /** Every token has it. */
  READ,
  /** Submit and steer tasks, raise halts, ask for instruments, and spend or revoke them. */
  WORK,
  /** A person's yes or no: approve, decline, verify a condition, retract a halt. */
  APPROVE,
  /** Change teams, rosters, secrets, keys, budgets and people's roles. */
  ADMIN;

  public boolean needsPerson() {
    return this == APPROVE || this == ADMIN;
  }
}
