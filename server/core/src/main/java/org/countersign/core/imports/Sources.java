package org.countersign.core.imports;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.core.Refusal;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;

/**
 * The files of one import, by their paths. What is not read is here without content, so that the
 * report can name it. A folder that was not entered ends in {@code /}.
 */
public final class Sources {
  public static final int MOST_BYTES = 16 << 20;
  static final int MOST_FILES = 5000;

  private final SortedMap<String, byte[]> files = new TreeMap<>();
  private long bytes;

  /** Refuses a path that leads out, a second file of a name, and more than the limits. */
  public Sources add(String path, byte[] content) {
    if (path.isEmpty()
        || path.length() > 1000
        || path.matches("(?s)(/|[A-Za-z]:).*|(.*/)?\\.\\.(/.*)?|.*[\\\\\\x00].*")) {
      throw new Place(path, 0)
          .refusal(
              "import-escapes",
              "this path does not stay inside what is imported.",
              "Pack the folder again, without it.");
    }
    bytes += content.length;
    if (bytes > MOST_BYTES || files.size() >= MOST_FILES) {
      throw tooLarge();
    }
    if (files.put(path, content) != null) {
      throw new Place(path, 0)
          .refusal(
              "import-duplicate",
              "the archive has two files of this name.",
              "Pack the folder again, without it.");
    }
    return this;
  }

  public Sources passOver(String path) {
    return add(path, new byte[0]);
  }

  /** The path of the one file of an export. */
  public String only() {
    List<String> paths = paths();
    if (paths.size() != 1) {
      throw paths.isEmpty() ? Plan.empty(Tool.COUNTERSIGN) : ambiguous(paths);
    }
    return paths.getFirst();
  }

  public static Refusal tooLarge() {
    return Refusal.tooLarge(
        "import-too-large",
        "An import holds at most 5,000 files and 16 MiB, once it is unpacked.",
        "Leave out the logs, or import one part at a time.");
  }

  static Refusal ambiguous(List<String> paths) {
    return Refusal.badInput(
        "import-ambiguous",
        "Only one of these files can count: %s."
            .formatted(Printable.line(Printable.clip(String.join(", ", paths), 300))),
        "Import one of them at a time.");
  }

  public static Refusal link(String path) {
    return new Place(path, 0)
        .refusal(
            "import-link",
            "this is a link or a device, and is not followed.",
            "Put the file itself in its place, or remove it.");
  }

  SortedMap<String, byte[]> files() {
    return Collections.unmodifiableSortedMap(files);
  }

  List<String> paths() {
    return List.copyOf(files.keySet());
  }

  /** Empty for a file that is not there. */
  public String text(String path) {
    return TextFile.decode(files.getOrDefault(path, new byte[0]), path);
  }

  static String nameOf(String path) {
    return path.substring(folderOf(path).length());
  }

  /** With its last slash, or empty. */
  static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  static boolean endsWith(String path, String ending) {
    return path.toLowerCase(Locale.ROOT).endsWith(ending);
  }
}
