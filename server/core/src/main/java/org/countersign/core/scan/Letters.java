package org.countersign.core.scan;

import java.text.Normalizer;
import org.jspecify.annotations.Nullable;

/**
 * The ASCII that a character stands for: its compatibility form, as NFKC has it, without accents,
 * and with Cyrillic and Greek look-alikes as Latin letters.
 */
final class Letters {
  /** Stands for any character that has no such form. */
  static final char OTHER = 0x7F;

  private static final String ALIKE = "аеорсухіјѕԁАВЕКМНОРСТХІοινΑΒΕΗΙΚΜΝΟΡΤΧı‘’‚ʼ“”„‐‑‒–−";
  private static final String LATIN = "aeopcyxijsdABEKMHOPCTXIoivABEHIKMNOPTXi''''\"\"\"-----";

  /** Filled on demand. Threads that race write the same string. */
  private static final @Nullable String[] KNOWN = new String[0x20000];

  private Letters() {}

  static String of(int c) {
    if (c >= KNOWN.length) {
      // A tag is an invisible copy of an ASCII character.
      if (c >= 0xE0020 && c < 0xE007F) {
        return Character.toString(c - 0xE0000);
      }
      return HiddenCharacters.isInvisible(c) ? "" : Character.toString(OTHER);
    }
    String known = KNOWN[c];
    if (known == null) {
      known = HiddenCharacters.isInvisible(c) ? "" : fold(c);
      KNOWN[c] = known;
    }
    return known;
  }

  private static String fold(int c) {
    StringBuilder folded = new StringBuilder();
    for (int part :
        Normalizer.normalize(Character.toString(c), Normalizer.Form.NFKD).codePoints().toArray()) {
      if (part < OTHER) {
        folded.append((char) part);
      } else if (ALIKE.indexOf(part) >= 0) {
        folded.append(LATIN.charAt(ALIKE.indexOf(part)));
      } else if (part == 'ß') {
        folded.append("ss");
      } else if (Character.isSpaceChar(part) || part == 0x85) {
        folded.append(' ');
      } else if (Character.getType(part) != Character.NON_SPACING_MARK) {
        folded.append(OTHER);
      }
    }
    return folded.toString();
  }
}
