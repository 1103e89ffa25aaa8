package org.countersign.core.scan;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The searches that see every byte, eight at a time. */
final class Bytes {
  private static final VarHandle EIGHT =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long TOPS = ONES << 7;

  private Bytes() {}

  /** The first place with a NUL, a carriage return or a byte beyond ASCII. */
  static int endOfPlain(byte[] bytes, int from, int to) {
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long eight = (long) EIGHT.get(bytes, at);
      // Taking one from a zero byte sets its top bit.
      if (((eight | (eight - ONES) | ((eight ^ ('\r' * ONES)) - ONES)) & TOPS) != 0) {
        break;
      }
    }
    while (at < to && bytes[at] > 0 && bytes[at] != '\r') {
      at++;
    }
    return at;
  }

  /** For ASCII only. */
  static int lineFeeds(byte[] bytes, int from, int to) {
    int count = 0;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long eight = (long) EIGHT.get(bytes, at);
      count += Long.bitCount((TOPS - (eight ^ ('\n' * ONES))) & TOPS);
    }
    for (; at < to; at++) {
      count += bytes[at] == '\n' ? 1 : 0;
    }
    return count;
  }
}
