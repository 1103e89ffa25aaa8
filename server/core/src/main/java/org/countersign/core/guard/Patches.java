package org.countersign.core.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.shell.PathText;

/** Reads what a patch adds, in Codex's form or as a unified diff. */
final class Patches {
  private static final Pattern FILE =
      Pattern.compile("\\s*+(?:\\*\\*\\* (?:Add File|Update File|Move to): |\\+\\+\\+ b/)(.+)");

  private Patches() {}

  /** {@code path} is for a patch that names no file itself. */
  static List<Intent.Write> writes(String patch, String path, String folder) {
    List<Intent.Write> writes = new ArrayList<>();
    String file = path;
    StringBuilder before = new StringBuilder();
    StringBuilder after = new StringBuilder();
    for (String line : patch.split("\r?\n", -1)) {
      Matcher next = FILE.matcher(line);
      if (next.matches()) {
        writes.add(write(folder, file, before, after));
        file = next.group(1).strip();
        before.setLength(0);
        after.setLength(0);
      } else if (line.startsWith("+")) {
        after.append(line, 1, line.length()).append('\n');
      } else if (line.startsWith("-") || line.startsWith(" ")) {
        before.append(line, 1, line.length()).append('\n');
        after.append(line, 1, line.length()).append('\n');
      }
    }
    writes.add(write(folder, file, before, after));
    return writes;
  }

  private static Intent.Write write(
      String folder, String file, CharSequence before, CharSequence after) {
    return new Intent.Write(PathText.resolve(folder, file), before.toString(), after.toString());
  }
}
