package org.countersign.core.shell;

/** A place in a text that only moves forward, and how deeply the text is nested there. */
final class Cursor {
  static final char END = 0;

  private static final int DEEPEST = 48;

  private final String text;
  private int at;
  private int depth;

  Cursor(String text, int depth) {
    if (text.indexOf(END) >= 0) {
      throw new Unreadable("It holds a NUL.");
    }
    this.text = text;
    this.depth = depth;
  }

  char peek() {
    return peek(0);
  }

  char peek(int ahead) {
    return at + ahead < text.length() ? text.charAt(at + ahead) : END;
  }

  char next() {
    if (at >= text.length()) {
      throw new Unreadable("It ends too early.");
    }
    return text.charAt(at++);
  }

  boolean sees(String start) {
    return text.startsWith(start, at);
  }

  boolean take(String start) {
    boolean there = sees(start);
    at += there ? start.length() : 0;
    return there;
  }

  boolean seesKeyword(String keyword) {
    return sees(keyword) && endsWord(peek(keyword.length()));
  }

  boolean takeKeyword(String keyword) {
    return seesKeyword(keyword) && take(keyword);
  }

  /** Up to the line feed, which stays. */
  String restOfLine() {
    int end = text.indexOf('\n', at);
    String line = text.substring(at, end < 0 ? text.length() : end);
    at += line.length();
    return line;
  }

  /** Passes blanks, joined lines and a comment. */
  void skipBlanks() {
    boolean more = true;
    while (more) {
      more = take(" ") || take("\t") || take("\r") || take("\\\n");
    }
    if (peek() == '#') {
      var _ = restOfLine();
    }
  }

  void descend() {
    if (++depth > DEEPEST) {
      throw new Unreadable("It is nested too deeply.");
    }
  }

  void ascend() {
    depth--;
  }

  /** For a text that is nested here. */
  Cursor within(String inner) {
    Cursor cursor = new Cursor(inner, depth);
    cursor.descend();
    return cursor;
  }

  static boolean endsWord(char c) {
    return c == END || " \t\r\n;&|()<>".indexOf(c) >= 0;
  }
}
