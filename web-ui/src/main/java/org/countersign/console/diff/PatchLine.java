package org.countersign.console.diff;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Named;

/**
 * One line of a patch, with its numbers in the old and the new file.
 *
 * @param before its number in the old file, or 0 where it has none
 */
record PatchLine(Kind kind, int before, int after, String text) {
  private static final Pattern HUNK =
      Pattern.compile("@@ -(\\d{1,9})(?:,\\d+)? \\+(\\d{1,9})(?:,\\d+)? @@");

  /** A note is git's remark that a file ends without a line break. */
  enum Kind implements Named {
    HUNK,
    CONTEXT,
    ADDED,
    REMOVED,
    NOTE
  }

  /** Only a line feed ends a line, as in git: a carriage return is part of what was changed. */
  static List<PatchLine> parse(String patch) {
    List<PatchLine> lines = new ArrayList<>();
    int before = 0;
    int after = 0;
    for (String text : patch.split("\n", -1)) {
      Matcher hunk = HUNK.matcher(text);
      if (hunk.lookingAt()) {
        before = Integer.parseInt(hunk.group(1));
        after = Integer.parseInt(hunk.group(2));
        lines.add(new PatchLine(Kind.HUNK, 0, 0, text));
      } else if (!text.isEmpty()) {
        lines.add(
            switch (text.charAt(0)) {
              case '+' -> new PatchLine(Kind.ADDED, 0, after++, text);
              case '-' -> new PatchLine(Kind.REMOVED, before++, 0, text);
              case ' ' -> new PatchLine(Kind.CONTEXT, before++, after++, text);
              default -> new PatchLine(Kind.NOTE, 0, 0, text);
            });
      }
    }
    return lines;
  }
}
