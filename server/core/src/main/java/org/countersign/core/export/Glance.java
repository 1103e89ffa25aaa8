package org.countersign.core.export;

import java.nio.charset.StandardCharsets;

/** Tells an ordinary entry's index without parsing it, which would cost more than its hash. */
final class Glance {
  static final long UNKNOWN = -1;

  private static final String BEFORE_INDEX = ",\"format\":\"countersign-entry/1\",\"index\":";
  private static final String BEFORE_KEY = ",\"key\":\"";
  private static final String BEFORE_KIND = "\",\"kind\":\"";
  private static final int KEY_DIGITS = 8;
  private static final int MOST_DIGITS = 18;

  private Glance() {}

  /** {@link #UNKNOWN} for an entry about keys, and for one that is laid out in any other way. */
  static long index(byte[] entry) {
    String text = new String(entry, StandardCharsets.ISO_8859_1);
    int found = text.indexOf(BEFORE_INDEX);
    if (found < 0) {
      return UNKNOWN;
    }
    int first = found + BEFORE_INDEX.length();
    int at = first;
    long index = 0;
    while (at < entry.length && at - first < MOST_DIGITS && entry[at] >= '0' && entry[at] <= '9') {
      index = index * 10 + entry[at++] - '0';
    }
    int kind = at + BEFORE_KEY.length() + KEY_DIGITS;
    boolean ordinary =
        at > first
            && text.startsWith(BEFORE_KEY, at)
            && text.startsWith(BEFORE_KIND, kind)
            && !text.startsWith("key-", kind + BEFORE_KIND.length());
    return ordinary ? index : UNKNOWN;
  }
}
