package org.countersign.core.imports;

import java.util.List;

/**
 * A ledger that a team had in another installation.
 *
 * @param key the verifier key that came with it, under which it is whole
 * @param root in base64
 * @param digest the SHA-256 of its file
 */
public record EarlierLedger(String key, long size, String root, String digest) {
  /** Oldest first. They are numbered from 1. */
  public record All(List<EarlierLedger> ledgers) {}
}
