package org.countersign.core.shell;

/** Marks for the parts of a text that only running the command would tell. */
public final class Gaps {
  public static final String UNKNOWN = "\uFFFF";

  /** Unknown too, and it comes from the network. */
  public static final String DOWNLOAD = "\uFFFE";

  private Gaps() {}

  public static boolean in(String text) {
    return text.contains(UNKNOWN) || text.contains(DOWNLOAD);
  }
}
