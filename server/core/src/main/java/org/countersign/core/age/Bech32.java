package org.countersign.core.age;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Optional;

/** BIP 173's spelling of a 32-byte key, in lower case. */
final class Bech32 {
  private static final String ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
  private static final int[] GENERATOR = {
    0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3
  };
  private static final int KEY_BYTES = 32;
  private static final int KEY_DIGITS = 52;
  private static final int CHECK_DIGITS = 6;

  private Bech32() {}

  static String encode(String prefix, byte[] key) {
    byte[] digits = Arrays.copyOf(regroup(key, 8, 5), KEY_DIGITS + CHECK_DIGITS);
    int check = checksum(prefix, digits);
    for (int i = 0; i < CHECK_DIGITS; i++) {
      digits[digits.length - 1 - i] = (byte) ((check >> (5 * i)) & 31);
    }
    StringBuilder text = new StringBuilder(prefix).append('1');
    for (byte digit : digits) {
      text.append(ALPHABET.charAt(digit));
    }
    return text.toString();
  }

  static Optional<byte[]> decode(String prefix, String text) {
    int start = prefix.length() + 1;
    if (text.length() != start + KEY_DIGITS + CHECK_DIGITS) {
      return Optional.empty();
    }
    byte[] digits = new byte[KEY_DIGITS];
    for (int i = 0; i < KEY_DIGITS; i++) {
      digits[i] = (byte) (ALPHABET.indexOf(text.charAt(start + i)) & 31);
    }
    // Spelling it again checks the prefix, the alphabet, the spare bits and the checksum.
    return Optional.of(Arrays.copyOf(regroup(digits, 5, 8), KEY_BYTES))
        .filter(key -> encode(prefix, key).equals(text));
  }

  private static byte[] regroup(byte[] groups, int from, int to) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int mask = (1 << to) - 1;
    int pending = 0;
    int bits = 0;
    for (byte group : groups) {
      pending = (pending << from) | Byte.toUnsignedInt(group);
      for (bits += from; bits >= to; bits -= to) {
        out.write((pending >> (bits - to)) & mask);
      }
    }
    if (bits > 0) {
      out.write((pending << (to - bits)) & mask);
    }
    return out.toByteArray();
  }

  private static int checksum(String prefix, byte[] digits) {
    int sum = prefix.chars().reduce(1, (before, c) -> step(before, c >> 5));
    sum = prefix.chars().reduce(step(sum, 0), (before, c) -> step(before, c & 31));
    for (byte digit : digits) {
      sum = step(sum, digit);
    }
    return sum ^ 1;
  }

  private static int step(int sum, int digit) {
    int next = ((sum & 0x1ffffff) << 5) ^ digit;
    for (int i = 0; i < GENERATOR.length; i++) {
      next ^= ((sum >> (25 + i)) & 1) * GENERATOR[i];
    }
    return next;
  }
}
