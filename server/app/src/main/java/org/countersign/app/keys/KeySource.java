package org.countersign.app.keys;

/** An Ed25519 key that the operator keeps outside the database. Each call looks for it anew. */
sealed interface KeySource permits KeyFile, TokenKey {
  /** The 32 bytes of RFC 8032. */
  byte[] publicKey();

  byte[] sign(byte[] message);
}
