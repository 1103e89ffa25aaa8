package org.countersign.core.guard;

import org.countersign.core.Named;

/** Why a call does not simply pass. A rule's word is its id, which never changes once released. */
public enum GuardRule implements Named {
  SECRET(Answer.DENY, "It would write or send a secret."),
  DENIED_COMMAND(Answer.DENY, "The team has denied this command."),
  TOO_MANY_HOLDS(Answer.DENY, "This run has already asked as often as it may."),
  TOO_LONG(Answer.DENY, "It is too long for a person to check."),
  ALREADY_DENIED(Answer.DENY, "A person has already denied the same call."),
  TOOL_NOT_GIVEN(Answer.DENY, "The bot has not been given this tool of the connector."),
  PRIVILEGE_ESCALATION(Answer.ASK, "It asks for more privileges."),
  DOWNLOAD_TO_SHELL(Answer.ASK, "It runs code that it has just downloaded."),
  RECURSIVE_DELETION(Answer.ASK, "It deletes a folder that may lie outside the workspace."),
  PERSISTENCE(Answer.ASK, "It sets something up to run later."),
  UNPLANNED_INSTALL(
      Answer.ASK, "It installs a package that neither the brief nor a manifest names."),
  FORCE_PUSH(Answer.ASK, "It overwrites or deletes a remote branch."),
  UPLOAD(Answer.ASK, "It sends data to another machine."),
  CREDENTIAL_READ(Answer.ASK, "It reads a file that holds credentials."),
  UNREADABLE(Answer.ASK, "The guard cannot tell what it would run."),
  TOOL_ACTS(
      Answer.ASK,
      "It may send, publish, delete or pay: nobody has said that this tool only reads."),
  TOOL_CHANGED(
      Answer.ASK, "The tool's definition has changed since it was pinned as one that only reads."),
  TOOL_UNKNOWN(Answer.ASK, "The connector does not list this tool.");

  /** From mild to strict. */
  public enum Answer {
    ALLOW,
    ASK,
    DENY
  }

  private final Answer answer;
  private final String description;

  GuardRule(Answer answer, String description) {
    this.answer = answer;
    this.description = description;
  }

  public Answer answer() {
    return answer;
  }

  public String description() {
    return description;
  }
}
