package org.countersign.core.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.countersign.core.ledger.Entry;
import org.countersign.core.signature.Unverifiable;
import org.jspecify.annotations.Nullable;

/** The lines of a file of any size as UTF-8, however it was saved, and without the blank ones. */
final class Lines {
  private static final int CHUNK = 1 << 16;
  private static final byte[] MARK = "\uFEFF".getBytes(UTF_8);

  /** An entry, with a byte order mark and a carriage return. */
  private static final int LONGEST = Entry.MAX_BYTES + 4;

  private final InputStream in;
  private final @Nullable Reader utf16;
  private final byte[] buffer = new byte[LONGEST + CHUNK];
  private int start;
  private int end;
  private long number;
  private boolean ended;

  Lines(InputStream file) throws IOException {
    PushbackInputStream unread = new PushbackInputStream(file, 2);
    byte[] first = unread.readNBytes(2);
    unread.unread(first);
    in = unread;
    utf16 =
        switch (HexFormat.of().formatHex(first)) {
          case "fffe", "7b00" -> new InputStreamReader(in, StandardCharsets.UTF_16LE);
          case "feff", "007b" -> new InputStreamReader(in, StandardCharsets.UTF_16BE);
          default -> null;
        };
  }

  /** Null at the file's end. */
  byte @Nullable [] next() throws IOException {
    while (!ended) {
      number++;
      int stop = lineEnd();
      int from = start;
      start = stop + 1;
      if (number == 1
          && stop >= MARK.length
          && Arrays.equals(buffer, 0, MARK.length, MARK, 0, MARK.length)) {
        from += MARK.length;
      }
      while (stop > from && Character.isWhitespace(buffer[stop - 1] & 0xFF)) {
        stop--;
      }
      if (stop > from) {
        return Arrays.copyOfRange(buffer, from, stop);
      }
    }
    return null;
  }

  /** Of the line that was returned last, from 1. */
  long number() {
    return number;
  }

  /** Whether that line ran into the file's end, with no line feed. */
  boolean ended() {
    return ended;
  }

  private int lineEnd() throws IOException {
    int at = lineFeed(start);
    while (at == end && at - start <= LONGEST && !ended) {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      start = 0;
      at = end;
      ended = !fill();
      at = lineFeed(at);
    }
    if (at - start > LONGEST) {
      throw new Unverifiable(
          "Line %d has more than %d bytes, which no line of an export has."
              .formatted(number, Entry.MAX_BYTES));
    }
    return at;
  }

  private int lineFeed(int from) {
    byte[] bytes = buffer;
    int limit = end;
    for (int at = from; at < limit; at++) {
      if (bytes[at] == '\n') {
        return at;
      }
    }
    return limit;
  }

  private boolean fill() throws IOException {
    if (utf16 == null) {
      int count = in.read(buffer, end, CHUNK);
      end += Math.max(count, 0);
      return count >= 0;
    }
    // The decoder never ends a read between the two halves of a character.
    char[] chars = new char[CHUNK / 4];
    int count = utf16.read(chars);
    byte[] bytes = new String(chars, 0, Math.max(count, 0)).getBytes(UTF_8);
    System.arraycopy(bytes, 0, buffer, end, bytes.length);
    end += bytes.length;
    return count >= 0;
  }
}
