package org.countersign.core.brief;

import java.util.stream.IntStream;

/**
 * Whether one glob matches all that another does, by matching it against the other's signs. It may
 * say no where the answer is yes, and never the other way round.
 */
final class GlobCover {
  static final int ONE = -1;
  static final int NAME = -2;
  static final int ANYTHING = -3;
  static final int FOLDERS = -4;

  private GlobCover() {}

  static boolean covers(String wide, String narrow) {
    int[] signs = signs(narrow);
    // Which beginnings of the narrow glob the signs so far cover.
    boolean[] covered = new boolean[signs.length + 1];
    covered[0] = true;
    for (int sign : signs(wide)) {
      boolean[] next = new boolean[covered.length];
      boolean begun = false;
      boolean whole = false;
      for (int at = 0; at < next.length; at++) {
        boolean step = at > 0 && covered[at - 1];
        int last = at == 0 ? 0 : signs[at - 1];
        boolean inName = at > 0 && last != '/' && last >= NAME;
        next[at] =
            switch (sign) {
              case ANYTHING -> covered[at] || begun;
              case FOLDERS -> covered[at] || (begun && last == '/') || (whole && last == FOLDERS);
              case NAME -> covered[at] || (inName && next[at - 1]);
              case ONE -> step && inName && last != NAME;
              default -> step && last == sign;
            };
        begun |= covered[at];
        whole = next[at];
      }
      covered = next;
    }
    return covered[signs.length];
  }

  static int[] signs(String pattern) {
    IntStream.Builder signs = IntStream.builder();
    int at = 0;
    while (at < pattern.length()) {
      int start = at;
      int c = pattern.codePointAt(at);
      at += Character.charCount(c);
      while (c == '*' && pattern.startsWith("*", at)) {
        at++;
      }
      if (c != '*') {
        signs.add(c == '?' ? ONE : c);
      } else if (at - start == 1) {
        signs.add(NAME);
      } else if ((start == 0 || pattern.charAt(start - 1) == '/') && pattern.startsWith("/", at)) {
        signs.add(FOLDERS);
        at++;
      } else {
        signs.add(ANYTHING);
      }
    }
    return signs.build().toArray();
  }
}
