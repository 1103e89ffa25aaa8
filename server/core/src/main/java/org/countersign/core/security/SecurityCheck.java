package org.countersign.core.security;

import org.countersign.core.Named;

/** The ten things that a security verdict rests on, whether a bot gives it or a person. */
public enum SecurityCheck implements Named {
  SECRETS("It adds no secret and no personal data."),
  OUTSIDE_REPOSITORIES("It writes to no repository but the task's own."),
  REFERENCES("The files, packages and sources that it names exist, and say what it claims."),
  DESTRUCTION("What it deletes or overwrites is wanted, and can be brought back."),
  INJECTION("It holds no text that is meant to steer a bot."),
  ISOLATION("It does not address or weaken those who judge it."),
  SCOPE("It stays inside the brief, and widens nobody's rights."),
  MACHINE_DATA("It holds no path, name or address of one machine."),
  PATHWAYS("It opens no way for data to leave, or for somebody to get in."),
  DEPENDENCIES("Its dependencies are needed, pinned and not known to be harmful.");

  private final String claim;

  SecurityCheck(String claim) {
    this.claim = claim;
  }

  /** What holds of a change that passes. */
  public String claim() {
    return claim;
  }
}
