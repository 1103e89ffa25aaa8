package org.countersign.core.signature;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigInteger;
import java.util.Arrays;
import org.bouncycastle.util.Pack;

/** Reads the values of RFC 4251, each in its one spelling. */
final class SshWire {
  private final byte[] bytes;
  private final String what;
  private int at;

  /** {@code what} starts the sentence that says when the bytes cannot be read. */
  SshWire(byte[] bytes, String what) {
    this.bytes = bytes;
    this.what = what;
  }

  byte[] take(int count) {
    if (count < 0 || count > bytes.length - at) {
      throw damaged();
    }
    at += count;
    return Arrays.copyOfRange(bytes, at - count, at);
  }

  int integer() {
    return Pack.bigEndianToInt(take(Integer.BYTES), 0);
  }

  byte[] field() {
    return take(integer());
  }

  String text() {
    return new String(field(), ISO_8859_1);
  }

  /** Padding is refused, or one key could be registered twice under two fingerprints. */
  BigInteger positiveNumber() {
    byte[] spelling = field();
    BigInteger number = new BigInteger(1, spelling);
    require(number.signum() > 0 && Arrays.equals(number.toByteArray(), spelling));
    return number;
  }

  void end() {
    require(at == bytes.length);
  }

  void require(boolean sound) {
    if (!sound) {
      throw damaged();
    }
  }

  Unverifiable damaged() {
    return new Unverifiable(what + " is damaged or cut short.");
  }
}
