package org.countersign.app.keys;

/** A secret as it is stored: the wrapping key's id, and the nonce, ciphertext and tag. */
@SuppressWarnings(
    "ArrayRecordComponent") // It only carries a column's bytes, and is never compared.
public record Wrapped(String keyId, byte[] bytes) {}
