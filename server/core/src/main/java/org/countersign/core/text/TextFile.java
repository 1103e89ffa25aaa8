package org.countersign.core.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import org.countersign.core.Refusal;

/** Reads a text file the same however an editor saved it. */
public final class TextFile {
  private static final String BOM = "\uFEFF";
  private static final char REPLACEMENT = 0xFFFD;
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  // UTF-32LE comes before UTF-16LE, whose mark is a prefix of its own.
  private static final List<Charset> MARKED =
      List.of(UTF_8, UTF_32LE, UTF_32BE, UTF_16LE, UTF_16BE);

  private TextFile() {}

  /** The file's text, normalised. Refuses binary and damaged files. */
  public static String decode(byte[] bytes, String fileName) {
    Charset charset = charsetOf(bytes);
    if (isBinary(new String(bytes, charset))) {
      throw new Place(fileName, 0)
          .refusal(
              "not-text",
              "this is not a plain text file.",
              "Check the file's name, or save it as plain text in UTF-8.");
    }
    CharBuffer decoded = CharBuffer.allocate(bytes.length);
    boolean damaged = charset.newDecoder().decode(ByteBuffer.wrap(bytes), decoded, true).isError();
    String text = normalise(decoded.flip().toString());
    if (damaged) {
      throw damaged(Place.at(fileName, text, text.length()), charset);
    }
    return text;
  }

  /** By the byte order mark, or else the likeliest. */
  public static Charset charsetOf(byte[] bytes) {
    return MARKED.stream()
        .filter(candidate -> startsWith(bytes, BOM.getBytes(candidate)))
        .findFirst()
        .orElseGet(() -> guess(bytes));
  }

  /** Drops byte order marks at the start, and ends every line with a line feed alone. */
  public static String normalise(String text) {
    int start = 0;
    while (text.startsWith(BOM, start)) {
      start++;
    }
    return text.substring(start).replace("\r\n", "\n").replace('\r', '\n');
  }

  /** Whether the text takes more than this many bytes in UTF-8. */
  public static boolean exceeds(String text, int bytes) {
    return text.length() > bytes || text.getBytes(UTF_8).length > bytes;
  }

  private static Charset guess(byte[] bytes) {
    int units = bytes.length / 2;
    int little = 0;
    int big = 0;
    for (int i = 0; i < units; i++) {
      little += bytes[2 * i] > 0 && bytes[2 * i + 1] == 0 ? 1 : 0;
      big += bytes[2 * i] == 0 && bytes[2 * i + 1] > 0 ? 1 : 0;
    }
    // Even Chinese text has its keys and line ends in ASCII, which UTF-16 pads with a zero byte.
    if (bytes.length % 2 == 0 && Math.max(little, big) > units / 16) {
      return little > big ? UTF_16LE : UTF_16BE;
    }
    // Mostly sound UTF-8 is damaged UTF-8: as Windows-1252 it would be garbled without a word.
    String text = new String(bytes, UTF_8);
    long broken = text.chars().filter(c -> c == REPLACEMENT).count();
    long sound = text.chars().filter(c -> c > 0x7F).count() - broken;
    boolean valid = Arrays.equals(text.getBytes(UTF_8), bytes);
    return valid || sound >= broken ? UTF_8 : WINDOWS_1252;
  }

  private static boolean isBinary(String text) {
    long controls = text.chars().filter(c -> c < ' ' && !Character.isWhitespace(c)).count();
    return text.indexOf(0) >= 0
        || controls > 2 + text.length() / 20
        || text.startsWith("%PDF-")
        || text.startsWith("{\\rtf");
  }

  private static boolean startsWith(byte[] bytes, byte[] prefix) {
    return bytes.length >= prefix.length
        && Arrays.equals(bytes, 0, prefix.length, prefix, 0, prefix.length);
  }

  private static Refusal damaged(Place place, Charset charset) {
    return place.refusal(
        "bad-encoding",
        "the file looks like %s, but this line is not.".formatted(charset.name()),
        "Save the file again as UTF-8.");
  }
}
