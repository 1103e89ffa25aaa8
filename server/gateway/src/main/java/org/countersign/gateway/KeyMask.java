package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;

/**
 * Overwrites a key in a stream with as many asterisks, so stated lengths stay true. It holds back
 * only an ending that the key could start with; an event ends in a blank line, so it never waits.
 */
final class KeyMask {
  private final List<String> spellings;

  // Bytes are handled as Latin-1 text, which maps each to one character and back.
  private String held = "";
  private String heldMasked = "";

  /** Without a key, everything passes. */
  KeyMask(@Nullable String key) {
    spellings = Stream.ofNullable(key).flatMap(KeyMask::spellingsOf).distinct().toList();
  }

  private static Stream<String> spellingsOf(String key) {
    String quoted = Json.write(key);
    String inJson = quoted.substring(1, quoted.length() - 1);
    return Stream.of(key, inJson, inJson.replace("/", "\\/"), URLEncoder.encode(key, UTF_8));
  }

  /** Masks a whole text, apart from the stream. */
  String in(String text) {
    return overwrite(text, new StringBuilder(text));
  }

  /** What may be passed on now. */
  byte[] next(byte[] bytes) {
    if (spellings.isEmpty()) {
      return bytes;
    }
    String fresh = new String(bytes, ISO_8859_1);
    String text = held + fresh;
    String masked = overwrite(text, new StringBuilder(heldMasked).append(fresh));
    int safe = text.length() - longestBeginning(text);
    held = text.substring(safe);
    heldMasked = masked.substring(safe);
    return masked.substring(0, safe).getBytes(ISO_8859_1);
  }

  /** What was held back, once the stream is known to be complete. */
  byte[] rest() {
    return heldMasked.getBytes(ISO_8859_1);
  }

  private String overwrite(String text, StringBuilder masked) {
    for (String spelling : spellings) {
      for (int at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1)) {
        masked.replace(at, at + spelling.length(), "*".repeat(spelling.length()));
      }
    }
    return masked.toString();
  }

  private int longestBeginning(String text) {
    int longest = 0;
    for (String spelling : spellings) {
      for (int length = spelling.length() - 1; length > longest; length--) {
        if (text.regionMatches(text.length() - length, spelling, 0, length)) {
          longest = length;
        }
      }
    }
    return longest;
  }
}
