package org.countersign.core.age;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.signature.Unverifiable;

/**
 * The text at the start of an age file.
 *
 * @param covered the text that the MAC is of
 * @param length where the payload begins
 */
record AgeHeader(List<Stanza> stanzas, String covered, String mac, int length) {
  private static final String VERSION = "age-encryption.org/v1";
  private static final String ARROW = "-> ";
  private static final String DASHES = "---";
  private static final int COLUMNS = 64;
  private static final int LONGEST = 16 << 10;

  /** The file's key, wrapped for one recipient. {@code body} is base64. */
  record Stanza(List<String> arguments, String body) {}

  /** The text before the MAC, for one stanza whose body fits a line. */
  static String covering(Stanza stanza) {
    return String.join(
        "\n", VERSION, ARROW + String.join(" ", stanza.arguments()), stanza.body(), DASHES);
  }

  static AgeHeader read(byte[] file) {
    String start = new String(file, 0, Math.min(file.length, LONGEST), ISO_8859_1);
    int dashes = start.indexOf("\n" + DASHES + " ");
    int end = start.indexOf('\n', dashes + 1);
    require(dashes >= 0 && end >= 0);
    Iterator<String> lines = List.of(start.substring(0, dashes).split("\n", -1)).iterator();
    require(lines.next().equals(VERSION) && lines.hasNext());
    List<Stanza> stanzas = new ArrayList<>();
    while (lines.hasNext()) {
      stanzas.add(stanza(lines));
    }
    String covered = start.substring(0, dashes + 1 + DASHES.length());
    return new AgeHeader(stanzas, covered, start.substring(covered.length() + 1, end), end + 1);
  }

  private static Stanza stanza(Iterator<String> lines) {
    String first = lines.next();
    require(first.startsWith(ARROW) && first.chars().allMatch(c -> c >= ' ' && c <= '~'));
    List<String> arguments = List.of(first.substring(ARROW.length()).split(" ", -1));
    require(!arguments.contains(""));
    StringBuilder body = new StringBuilder();
    String line;
    do {
      require(lines.hasNext());
      line = lines.next();
      require(line.length() <= COLUMNS);
      decode(line);
      body.append(line);
    } while (line.length() == COLUMNS);
    return new Stanza(arguments, body.toString());
  }

  static String encode(byte[] bytes) {
    return Base64.getEncoder().withoutPadding().encodeToString(bytes);
  }

  static byte[] decode(String text) {
    require(!text.contains("="));
    return StrictBase64.decode(text + "=".repeat(-text.length() & 3), "A part of the age header");
  }

  static void require(boolean sound) {
    if (!sound) {
      throw damaged();
    }
  }

  static Unverifiable damaged() {
    return new Unverifiable("The encrypted text is damaged or cut short.");
  }
}
