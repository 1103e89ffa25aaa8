package org.countersign.gateway;

/** An answer in which the tool calls cannot be told for certain, so that no more of it may pass. */
final class Unreadable extends Exception {
  private static final long serialVersionUID = 1L;

  /** The cause quotes nothing of the answer. */
  Unreadable(String cause) {
    super(cause, null, false, false);
  }
}
