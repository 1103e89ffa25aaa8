package org.countersign.core.age;

import com.exceptionfactory.jagged.bech32.Bech32;
import java.util.Optional;

/** A 32-byte key in Bech32, in which each key has one spelling. */
record KeyText(String prefix) {
  private static final int KEY_BYTES = 32;

  String write(byte[] key) {
    return Bech32.getEncoder().encode(prefix, key).toString();
  }

  Optional<byte[]> read(String text) {
    try {
      return Optional.of(Bech32.getDecoder().decode(text).getData())
          .filter(key -> key.length == KEY_BYTES && write(key).equals(text));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }
}
