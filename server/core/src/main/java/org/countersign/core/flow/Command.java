package org.countersign.core.flow;

import java.time.Instant;
import java.util.Map;

/** What the interpreter asks of the server. */
public sealed interface Command {
  /**
   * An entry in the task's chain, in the name of whoever caused the event.
   *
   * @param texts free text, which enters the ledger only as salted digests
   */
  record Append(String kind, Map<String, Object> data, Map<String, String> texts)
      implements Command {}

  /** The same in a bot's name, where one event holds the words of several. */
  record AppendAs(String bot, Append entry) implements Command {}

  /** Ask the authority for this merge, and append {@code merge-authorised}. */
  record Authorise(Progress.Merge merge) implements Command {}

  /** Raise a halt on the task, in the name of whoever caused the event. */
  record RaiseHalt(String reason) implements Command {}

  /** Queue a job that is not due yet. */
  record StartAt(Activity activity, Instant due) implements Command {}

  /** Queue a job. */
  record Start(Activity activity) implements Command {}
}
