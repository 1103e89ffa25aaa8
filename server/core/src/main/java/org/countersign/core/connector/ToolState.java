package org.countersign.core.connector;

import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/** What is known of a connector's tool. Only one that reads is called without a person. */
public enum ToolState implements Named {
  /** A person has said so, of the very definition that it has now. */
  READS,
  /** Nobody has said that it only reads. */
  ACTS,
  /** Its definition is no longer the one that was pinned. */
  CHANGED,
  /** The connector does not list it. */
  UNKNOWN;

  /** Either digest is null where there is none. */
  public static ToolState of(@Nullable String pinned, @Nullable String listed) {
    if (listed == null) {
      return UNKNOWN;
    }
    if (pinned == null) {
      return ACTS;
    }
    return pinned.equals(listed) ? READS : CHANGED;
  }
}
