package org.countersign.core.brief;

/** The quotes that keyboards, Markdown and word processors put round a value. */
final class Quotes {
  private static final String OPENING = "`\"'“„‘«";
  private static final String CLOSING = "`\"'”“’»";

  private Quotes() {}

  static boolean opens(char c) {
    return OPENING.indexOf(c) >= 0;
  }

  /** The index of the quote that closes the one at {@code start}, or -1. */
  static int end(String text, int start) {
    return text.indexOf(CLOSING.charAt(OPENING.indexOf(text.charAt(start))), start + 1);
  }

  /** The value without quotes or bold marks that enclose all of it. */
  static String strip(String value) {
    if (value.length() > 4 && value.startsWith("**") && value.endsWith("**")) {
      return value.substring(2, value.length() - 2);
    }
    boolean quoted =
        !value.isEmpty() && opens(value.charAt(0)) && end(value, 0) == value.length() - 1;
    return quoted ? value.substring(1, value.length() - 1) : value;
  }
}
