package org.countersign.core.scan;

import java.nio.charset.Charset;

/** Turns UTF-8 into the ASCII that the rules read, with one line feed for each line's end. */
final class Folding {
  static final int LONGEST_CHARACTER = 4;

  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private final Window window;
  private final HiddenCharacters hidden;
  private final boolean binary;
  private final char loneReturn;

  Folding(Window window, HiddenCharacters.Sink findings, boolean binary, boolean returnEndsLine) {
    this.window = window;
    this.hidden = new HiddenCharacters(window, findings);
    this.binary = binary;
    this.loneReturn = returnEndsLine ? '\n' : ' ';
  }

  /** Returns how many bytes it took. It leaves those whose meaning depends on the next ones. */
  int fold(byte[] bytes, int length, boolean last) {
    int end = last ? length : length - (LONGEST_CHARACTER - 1);
    int at = 0;
    while (at < end) {
      int plain = Bytes.endOfPlain(bytes, at, end);
      if (plain > at) {
        hidden.plain();
        window.append(bytes, at, plain);
        at = plain;
      } else if (bytes[at] == '\r') {
        if (++at == length || bytes[at] != '\n') {
          window.append(loneReturn);
        }
      } else if (binary) {
        window.append(Letters.OTHER);
        at++;
      } else {
        at += character(bytes, at, length);
      }
    }
    if (last) {
      hidden.plain();
    }
    return at;
  }

  private int character(byte[] bytes, int at, int length) {
    int size = Integer.numberOfLeadingZeros(~bytes[at] << 24);
    int c = bytes[at] & (0x7F >> size);
    boolean sound = size >= 2 && size <= LONGEST_CHARACTER && at + size <= length;
    for (int i = 1; sound && i < size; i++) {
      sound = (bytes[at + i] & 0xC0) == 0x80;
      c = (c << 6) | (bytes[at + i] & 0x3F);
    }
    if (!sound || c < 0x80 || c > Character.MAX_CODE_POINT) {
      size = 1;
      c = new String(bytes, at, 1, WINDOWS_1252).charAt(0);
    }
    hidden.next(c);
    String letters = Letters.of(c);
    for (int i = 0; i < letters.length(); i++) {
      window.append(letters.charAt(i));
    }
    return size;
  }
}
