package org.countersign.core.shell;

import java.util.ArrayDeque;
import java.util.Deque;

/** Paths as text. No disk is asked, so no link is followed. */
public final class PathText {
  private PathText() {}

  /** Absolute and without dots, or else starting with a gap. */
  public static String resolve(String folder, String path) {
    boolean rooted = path.startsWith("/") || startsWithGap(path);
    String whole = rooted ? path : folder + "/" + path;
    if (startsWithGap(whole)) {
      return whole;
    }
    Deque<String> names = new ArrayDeque<>();
    for (String name : whole.split("/", -1)) {
      if (name.equals("..")) {
        names.pollLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return "/" + String.join("/", names);
  }

  public static boolean isWithin(String path, String folder) {
    return path.equals(folder) || path.startsWith(folder + "/");
  }

  public static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static boolean startsWithGap(String path) {
    return path.startsWith(Gaps.UNKNOWN) || path.startsWith(Gaps.DOWNLOAD);
  }
}
