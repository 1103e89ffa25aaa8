package org.countersign.core.text;

import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** Makes text from users and bots harmless to show or store. Pages must still escape HTML. */
public final class Printable {
  private static final String CUT = "…";
  private static final int QUOTED_LENGTH = 80;

  // Joiners, fillers and variation selectors, which Unicode counts as marks or letters.
  private static final Pattern BLANK =
      Pattern.compile(
          "[\\u034F\\u115F\\u1160\\u17B4\\u17B5\\u180B-\\u180F\\u2800\\u3164\\uFE00-\\uFE0F\\uFFA0\\x{E0100}-\\x{E01EF}]");

  private Printable() {}

  /** Spells out whatever could drive a terminal or reorder or hide text. Keeps lines and tabs. */
  public static String of(String text) {
    return escape(text, c -> c != '\n' && c != '\t' && isUnsafe(c));
  }

  /** Like {@link #of}, but spells out line feeds and tabs too. */
  public static String line(String text) {
    return escape(text, Printable::isUnsafe);
  }

  /** Like {@link #of}, and also spells out all that has no shape, even where a script needs it. */
  public static String revealed(String text) {
    return escape(text, c -> c != '\n' && c != '\t' && (isUnsafe(c) || isShapeless(c)));
  }

  /** Spells out only what PostgreSQL's text cannot hold: NUL and lone surrogates. */
  public static String storable(String text) {
    return escape(text, c -> c == 0 || Character.getType(c) == Character.SURROGATE);
  }

  /** A value for a message: one short line in double quotes. */
  public static String quoted(String text) {
    return '"' + line(clip(text, QUOTED_LENGTH)) + '"';
  }

  /** At most {@code max} chars, the last of them an ellipsis if something was cut. */
  public static String clip(String text, int max) {
    if (text.length() <= max) {
      return text;
    }
    if (max <= 0) {
      return "";
    }
    int end = max - CUT.length();
    if (end > 0 && Character.isSurrogatePair(text.charAt(end - 1), text.charAt(end))) {
      end--;
    }
    return text.substring(0, end) + CUT;
  }

  private static boolean isUnsafe(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      case Character.FORMAT -> isBidiControl(c) || isTag(c);
      default -> false;
    };
  }

  private static boolean isShapeless(int c) {
    return switch (Character.getType(c)) {
      case Character.FORMAT, Character.PRIVATE_USE, Character.UNASSIGNED -> true;
      default -> c > 0x7F && BLANK.matcher(Character.toString(c)).matches();
    };
  }

  private static boolean isBidiControl(int c) {
    return (c >= 0x202A && c <= 0x202E)
        || (c >= 0x2066 && c <= 0x2069)
        || c == 0x200E
        || c == 0x200F
        || c == 0x061C;
  }

  // An invisible copy of ASCII: a model reads it, and a person does not see it.
  private static boolean isTag(int c) {
    return c >= 0xE0000 && c <= 0xE007F;
  }

  private static String escape(String text, IntPredicate unsafe) {
    StringBuilder out = new StringBuilder(text.length());
    text.codePoints()
        .forEach(c -> {
          if (unsafe.test(c)) {
            out.append(spelling(c));
          } else {
            out.appendCodePoint(c);
          }
        });
    return out.toString();
  }

  private static String spelling(int c) {
    return switch (c) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> (c <= 0xFF ? "\\x%02x" : c <= 0xFFFF ? "\\u%04x" : "\\U%08x").formatted(c);
    };
  }
}
