package org.countersign.core.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;

/** A stream as UTF-8, however it was saved. Its first bytes decide. */
record Source(InputStream utf8, boolean binary, boolean hasGitLines) {
  private static final int HEAD = 2048;

  static Source of(InputStream in) throws IOException {
    byte[] head = in.readNBytes(HEAD);
    PushbackInputStream whole = new PushbackInputStream(in, HEAD);
    whole.unread(head);
    if (new String(head, ISO_8859_1).indexOf(0) < 0) {
      return new Source(whole, false, true);
    }
    // UTF-32LE comes before UTF-16LE, whose mark is a prefix of its own.
    for (Charset charset : List.of(UTF_32LE, UTF_32BE, UTF_16LE, UTF_16BE)) {
      if (isWrittenIn(charset, head)) {
        return new Source(new Recoded(new InputStreamReader(whole, charset)), false, false);
      }
    }
    int controls = 0;
    for (byte b : head) {
      controls += b >= 0 && b < '\t' ? 1 : 0;
    }
    // A stray NUL does not make text binary, or it would switch rules off.
    return new Source(whole, controls > 2 + head.length / 50, false);
  }

  private static boolean isWrittenIn(Charset charset, byte[] head) {
    byte[] mark = "\uFEFF".getBytes(charset);
    if (Arrays.equals(mark, Arrays.copyOf(head, mark.length))) {
      return true;
    }
    String text = new String(head, charset);
    return text.indexOf(0) < 0
        && text.chars().filter(c -> c >= '\t' && c < 0x7F).count() > text.length() / 2;
  }

  private static final class Recoded extends InputStream {
    private final Reader reader;
    private final char[] chars = new char[8192];
    private InputStream piece = InputStream.nullInputStream();

    Recoded(Reader reader) {
      this.reader = reader;
    }

    @Override
    public int read() throws IOException {
      return refill() ? piece.read() : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return refill() ? piece.read(into, offset, length) : -1;
    }

    private boolean refill() throws IOException {
      if (piece.available() == 0) {
        int count = reader.read(chars, 0, chars.length - 1);
        if (count < 0) {
          return false;
        }
        if (Character.isHighSurrogate(chars[count - 1])) {
          count += Math.max(0, reader.read(chars, count, 1));
        }
        piece = new ByteArrayInputStream(new String(chars, 0, count).getBytes(UTF_8));
      }
      return true;
    }
  }
}
