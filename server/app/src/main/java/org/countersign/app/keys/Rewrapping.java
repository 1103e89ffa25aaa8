package org.countersign.app.keys;

import org.countersign.app.store.Tx;

/** A service that keeps wrapped values for long. A rotation finds each by CDI. */
public interface Rewrapping {
  /** Moves the organisation's values under the newest keys. */
  void rewrap(Tx tx);
}
