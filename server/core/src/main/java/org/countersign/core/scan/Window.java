package org.countersign.core.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The part of the folded text that is in memory. A check may look {@link #REACH} characters to
 * either side of its trigger, so its answer does not depend on where the stream was cut.
 */
final class Window implements CharSequence {
  static final int REACH = 16 * 1024;

  private static final int CONTEXT = 256;

  /** Takes what the checks find in a window. */
  interface Sink {
    void add(Rule rule, Severity severity, Window window, int from, int to);
  }

  final Format format;
  byte[] bytes = new byte[0];

  private final Sink sink;
  private int length;
  private long dropped;
  private final Lines found = new Lines();
  private final Lines folded = new Lines();

  /** Counts lines only as far as someone asks. */
  private final class Lines {
    private int place;
    private long line = 1;

    long at(int wanted) {
      line +=
          wanted >= place
              ? Bytes.lineFeeds(bytes, place, wanted)
              : -Bytes.lineFeeds(bytes, wanted, place);
      place = wanted;
      return line;
    }

    void drop(int count) {
      at(Math.max(place, count));
      place -= count;
    }
  }

  Window(Format format, Sink sink) {
    this.format = format;
    this.sink = sink;
  }

  void append(byte[] source, int from, int to) {
    makeRoom(to - from);
    System.arraycopy(source, from, bytes, length, to - from);
    length += to - from;
  }

  void append(char c) {
    makeRoom(1);
    bytes[length++] = (byte) c;
  }

  private void makeRoom(int count) {
    if (length + count > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length + count + 8, 2 * length));
    }
  }

  void drop(int count) {
    found.drop(count);
    folded.drop(count);
    System.arraycopy(bytes, count, bytes, 0, length - count);
    length -= count;
    dropped += count;
  }

  long offset(int index) {
    return dropped + index;
  }

  long line(int index) {
    return found.at(index);
  }

  long lastLine() {
    return folded.at(length);
  }

  void report(Rule rule, Severity severity, int from, int to) {
    sink.add(rule, severity, this, from, to);
  }

  /** The match that begins exactly here. */
  @Nullable Matcher match(Pattern pattern, int at) {
    Matcher matcher = matcher(pattern, at, at + REACH / 2);
    return matcher.lookingAt() ? matcher : null;
  }

  /** Whether the pattern occurs within so many characters before this place. */
  boolean follows(Pattern pattern, int at, int distance) {
    return pattern.matcher(this).region(Math.max(0, at - distance), at).find();
  }

  Matcher matcher(Pattern pattern, int from, int to) {
    return pattern
        .matcher(this)
        .region(Math.max(0, from), Math.min(length, to))
        .useTransparentBounds(true);
  }

  boolean isAlphanumeric(int index) {
    char c = charAt(index);
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
  }

  /** This text with the rest of its lines, as far as they are near. */
  String around(int from, int to) {
    int start = from;
    while (start > from - CONTEXT && charAt(start - 1) != '\n') {
      start--;
    }
    int end = to;
    while (end < to + CONTEXT && charAt(end) != '\n') {
      end++;
    }
    return subSequence(start, end);
  }

  /** A line feed beyond either end. */
  @Override
  public char charAt(int index) {
    return index < 0 || index >= length ? '\n' : (char) bytes[index];
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public String subSequence(int from, int to) {
    return new String(bytes, from, to - from, ISO_8859_1);
  }

  @Override
  public String toString() {
    return subSequence(0, length);
  }
}
