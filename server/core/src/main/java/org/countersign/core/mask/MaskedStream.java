package org.countersign.core.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Masks one stream, and holds back only an ending that may begin a secret. Not thread-safe. */
public final class MaskedStream {
  /**
   * Many lines end in a secret's first letters by chance, and must not wait for the next line. If
   * the secret does go on there, these letters are all that shows of it.
   */
  private static final int SHOWN_AT_LINE_END = 3;

  /**
   * Where a secret lies in the bytes at hand. A start below 0 means that its name was passed on.
   */
  private record Span(int start, int end, int secret) {}

  private final Automaton.Search search;
  private final List<String> names;
  private final Deque<Span> spans = new ArrayDeque<>();
  private byte[] held = new byte[0];

  MaskedStream(Automaton.Search search, List<String> names) {
    this.search = search;
    this.names = names;
  }

  /** What may be passed on now. */
  public byte[] next(byte[] bytes) {
    byte[] text = read(bytes);
    int undecided = search.undecided();
    boolean lineEnd =
        text.length > 0 && (text[text.length - 1] == '\n' || text[text.length - 1] == '\r');
    return release(
        text, back(text, text.length, lineEnd && undecided <= SHOWN_AT_LINE_END ? 0 : undecided));
  }

  /** All that is left, once these bytes end the stream. */
  public byte[] last(byte[] bytes) {
    byte[] text = read(bytes);
    return release(text, text.length);
  }

  private byte[] read(byte[] bytes) {
    byte[] text = Arrays.copyOf(held, held.length + bytes.length);
    System.arraycopy(bytes, 0, text, held.length, bytes.length);
    int end = search.find(text, held.length, text.length);
    for (; end >= 0; end = search.find(text, end, text.length)) {
      int start = back(text, end, search.length());
      while (!spans.isEmpty() && spans.getLast().end() > start) {
        start = Math.min(start, spans.removeLast().start());
      }
      spans.add(new Span(start, end, search.secret()));
    }
    return text;
  }

  /** Where the last letters before an index start, or 0 if they began in what was passed on. */
  private static int back(byte[] text, int end, int letters) {
    int start = end;
    for (int left = letters; left > 0 && start > 0; start--) {
      left -= Automaton.isGap(text[start - 1]) ? 0 : 1;
    }
    return start;
  }

  private byte[] release(byte[] text, int safe) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(safe);
    List<Span> found = List.copyOf(spans);
    spans.clear();
    int done = 0;
    for (Span span : found) {
      if (span.start() >= 0 && span.start() < safe) {
        out.write(text, done, span.start() - done);
        out.writeBytes("[secret %s]".formatted(names.get(span.secret())).getBytes(UTF_8));
      }
      if (span.start() < safe) {
        done = Math.min(span.end(), safe);
      }
      if (span.end() > safe) {
        spans.add(new Span(Math.max(-1, span.start() - safe), span.end() - safe, span.secret()));
      }
    }
    out.write(text, done, safe - done);
    held = Arrays.copyOfRange(text, safe, text.length);
    return out.toByteArray();
  }
}
