package org.countersign.cli.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.task.Diff;
import org.jspecify.annotations.Nullable;

/** Writes a diff as {@code git diff} does with {@code core.quotePath} off. */
public final class UnifiedDiff {
  /** Not a valid hunk header, so that {@code git apply} refuses a patch that is not whole. */
  private static final String CUT = "@@ -- cut at the size limit -- @@\n";

  private static final String NO_FILE = "/dev/null";
  private static final Pattern NEEDS_ESCAPE =
      Pattern.compile("\\\\x([89a-f][0-9a-f]|5c)|[\"\\\\\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private UnifiedDiff() {}

  public static String of(Diff diff) {
    return diff.files().stream()
        .flatMap(file -> changesKind(file) ? removedAndAdded(file) : Stream.of(file))
        .map(file -> header(file) + body(file))
        .collect(Collectors.joining());
  }

  private static String header(Diff.File file) {
    String modes =
        switch (file.change()) {
          case ADDED -> "new file mode %s\n".formatted(file.newMode());
          case DELETED -> "deleted file mode %s\n".formatted(file.oldMode());
          case MODIFIED ->
              file.oldMode().equals(file.newMode())
                  ? ""
                  : "old mode %s\nnew mode %s\n".formatted(file.oldMode(), file.newMode());
        };
    return "diff --git %s %s\n%s"
        .formatted(quoted("a/" + file.path()), quoted("b/" + file.path()), modes);
  }

  private static String body(Diff.File file) {
    String from = file.change() == Diff.Change.ADDED ? NO_FILE : quoted("a/" + file.path());
    String to = file.change() == Diff.Change.DELETED ? NO_FILE : quoted("b/" + file.path());
    if (file.binary()) {
      return "Binary files %s and %s differ\n".formatted(from, to);
    }
    if (file.patch().isEmpty() && !file.truncated()) {
      return "";
    }
    String hunks = file.patch();
    return "--- %s\n+++ %s\n".formatted(terminated(from), terminated(to))
        + (hunks.isEmpty() || hunks.endsWith("\n") ? hunks : hunks + "\n")
        + (file.truncated() ? CUT : "");
  }

  /** A tab marks where a name with a space ends. */
  private static String terminated(String name) {
    return name.contains(" ") ? name + "\t" : name;
  }

  private static String quoted(String name) {
    String escaped =
        NEEDS_ESCAPE
            .matcher(name)
            .replaceAll(match -> Matcher.quoteReplacement(escape(match.group(), match.group(1))));
    return escaped.equals(name) ? name : '"' + escaped + '"';
  }

  private static String escape(String character, @Nullable String rawByte) {
    if (rawByte != null) {
      return "\\%03o".formatted(Integer.parseInt(rawByte, 16));
    }
    if (character.equals("\"") || character.equals("\\")) {
      return "\\" + character;
    }
    StringBuilder octal = new StringBuilder();
    for (byte b : character.getBytes(UTF_8)) {
      octal.append("\\%03o".formatted(b & 0xff));
    }
    return octal.toString();
  }

  /** Whether a file becomes a link, or the reverse, which git writes as two patches. */
  private static boolean changesKind(Diff.File file) {
    return file.change() == Diff.Change.MODIFIED
        && !file.oldMode().regionMatches(0, file.newMode(), 0, 2)
        && file.patch().startsWith("@@")
        && !file.truncated();
  }

  private static Stream<Diff.File> removedAndAdded(Diff.File file) {
    return Stream.of(side(file, Diff.Change.DELETED), side(file, Diff.Change.ADDED));
  }

  /** A link is one line, so the hunk against it holds all of both sides. */
  private static Diff.File side(Diff.File file, Diff.Change change) {
    String sign = change == Diff.Change.ADDED ? "+" : "-";
    StringBuilder lines = new StringBuilder();
    int count = 0;
    boolean kept = false;
    for (String line : file.patch().split("(?<=\n)", -1)) {
      if (!line.startsWith("\\")) {
        kept = line.startsWith(sign) || line.startsWith(" ");
        count += kept ? 1 : 0;
      }
      if (kept) {
        lines.append(line.startsWith("\\") ? line : sign + line.substring(1));
      }
    }
    String range = change == Diff.Change.ADDED ? "-0,0 +1," + count : "-1," + count + " +0,0";
    String patch = count == 0 ? "" : "@@ " + range + " @@\n" + lines;
    return new Diff.File(
        file.path(), change, file.oldMode(), file.newMode(), false, 0, 0, patch, false);
  }
}
