package org.countersign.core.authority;

import java.time.Instant;

/** An act of the authority chain, with the entry that records it. */
public record Step<A extends Act.Recorded>(A act, org.countersign.core.ledger.Act entry) {
  public String actor() {
    return entry.actor();
  }

  public Instant time() {
    return entry.time();
  }
}
