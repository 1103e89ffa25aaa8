package org.countersign.core.peer;

import org.countersign.core.Named;

/** How envelopes travel to a peer. */
public enum Way implements Named {
  /** A git repository that both sides push to and fetch from. */
  MAILBOX,
  HTTPS,
  /** A file that a person carries. */
  HAND
}
