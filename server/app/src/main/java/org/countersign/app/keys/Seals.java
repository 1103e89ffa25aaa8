package org.countersign.app.keys;

import jakarta.inject.Inject;
import java.util.HexFormat;
import org.countersign.app.Service;
import org.countersign.core.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Vouches for a row that no ledger covers, with a key that is not in the database. So its owner
 * cannot write such a row, though they can put back one that the server once wrote.
 */
@Service
public final class Seals {
  private final WrappingKeys keys;

  @Inject
  public Seals(WrappingKeys keys) {
    this.keys = keys;
  }

  /** The key's id, a colon, and the nonce and tag in hex. */
  public String of(String claim) {
    Wrapped wrapped = keys.wrap(KeyPurpose.SIGN_IN, new byte[0], claim);
    return wrapped.keyId() + ":" + HexFormat.of().formatHex(wrapped.bytes());
  }

  public boolean vouches(@Nullable String seal, String claim) {
    if (seal == null || !seal.matches("[^:]+:([0-9a-f]{2}){1,64}")) {
      return false;
    }
    String[] parts = seal.split(":", 2);
    try {
      keys.unwrap(
          KeyPurpose.SIGN_IN, new Wrapped(parts[0], HexFormat.of().parseHex(parts[1])), claim);
      return true;
    } catch (Refusal refusal) {
      if (refusal.code().equals("wrapping-key-unreadable")) {
        throw refusal;
      }
      return false;
    }
  }
}
