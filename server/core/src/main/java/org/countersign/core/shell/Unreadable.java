package org.countersign.core.shell;

/** The text is malformed, or takes more work to follow than its length warrants. */
public final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Unreadable(String why) {
    super(why, null, false, false);
  }
}
