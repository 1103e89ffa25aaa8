package org.countersign.core.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;

/** What a file that a person hands in may be called. */
public final class FileNames {
  private static final int LONGEST_NAME = 255;
  private static final int LONGEST_PATH = 1000;
  private static final int DEEPEST = 20;

  /** Git's own folder, and the files that change how git reads the others. */
  private static final Pattern GITS =
      Pattern.compile("(?i)(?:\\.git(?:modules|attributes|ignore)?|git~1)[. ]*(?::.*)?");

  private FileNames() {}

  /** A path below the repository's top, composed as most systems spell it. */
  public static String path(String typed) {
    String path = Normalizer.normalize(typed, Normalizer.Form.NFC);
    List<String> parts = List.of(path.split("/", -1));
    if (path.getBytes(UTF_8).length > LONGEST_PATH
        || parts.size() > DEEPEST
        || parts.stream().anyMatch(part -> part.getBytes(UTF_8).length > LONGEST_NAME)) {
      throw bad("The name %s is too long.".formatted(Printable.quoted(path)), "Shorten it.");
    }
    if (!Printable.line(path).equals(path)
        || path.codePoints().anyMatch(c -> c == '\\' || Character.getType(c) == Character.FORMAT)) {
      throw bad(
          "The name %s has a backslash or a character that does not show."
              .formatted(Printable.quoted(path)),
          "Rename the file, and put / between folders.");
    }
    if (parts.stream().anyMatch(FileNames::isUnusable)) {
      throw bad(
          "%s cannot be the name of a file.".formatted(Printable.quoted(path)),
          "Use a plain name, such as letters/reply.md.");
    }
    return path;
  }

  /** A name without a folder. */
  public static String plain(String typed) {
    String name = path(typed);
    if (name.contains("/")) {
      throw bad(
          "The attachment %s has a folder in its name.".formatted(Printable.quoted(name)),
          "Give the file's name alone.");
    }
    return name;
  }

  /** The path of a name in a folder as somebody typed it, which may be empty. */
  public static String in(String folder, String name) {
    String bare = folder.strip().replaceFirst("^/", "").replaceFirst("/$", "");
    return bare.isEmpty() ? name : bare + "/" + name;
  }

  /** The last part of a path. */
  public static String last(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Names that differ only in letter case are one file on most people's computers. */
  public static void requireDistinct(List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name.toLowerCase(Locale.ROOT))) {
        throw bad(
            "Two files are named %s.".formatted(Printable.quoted(name)), "Rename one of them.");
      }
    }
  }

  private static boolean isUnusable(String part) {
    return part.matches("[. ]*") || !part.equals(part.strip()) || GITS.matcher(part).matches();
  }

  private static Refusal bad(String reason, String remedy) {
    return Refusal.badInput("bad-file-name", reason, remedy);
  }
}
