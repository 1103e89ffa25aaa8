package org.countersign.app.git;

/** The known outcome of a push. */
public sealed interface PushResult {
  /** The branch is at the commit, by this push or an earlier one. */
  record Pushed() implements PushResult {}

  /** The branch was not where it was expected, and was left there. */
  record Moved() implements PushResult {}

  /** The branch was left alone. The reason includes the next step. */
  record Rejected(String reason) implements PushResult {}
}
