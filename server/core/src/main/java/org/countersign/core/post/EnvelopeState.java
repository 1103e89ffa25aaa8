package org.countersign.core.post;

import org.countersign.core.Named;

/** Where an envelope stands, on either side. */
public enum EnvelopeState implements Named {
  /** It has come in, and waits for a person. */
  HELD,
  QUEUED,
  /** It has left, and no receipt has come. WOUF sends none. */
  SENT,
  DELIVERED,
  APPLIED,
  DECLINED,
  /** The receiver's terms do not allow it. */
  REFUSED,
  /** It expired on its way, or was withdrawn. */
  FAILED
}
