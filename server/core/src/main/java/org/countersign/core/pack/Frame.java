package org.countersign.core.pack;

import java.util.regex.Pattern;
import org.countersign.core.Named;
import org.countersign.core.Sha256;
import org.countersign.core.text.Printable;

/** Holds text that the server did not write at its rank in a prompt. */
public final class Frame {
  /** The constitution's ranks that a framed text can have. The higher ones are never framed. */
  public enum Rank implements Named {
    TEAM_RULES,
    ROLE,
    FACT,
    CONTENT
  }

  // Also with a look-alike of the bracket, or with something unseen before the word.
  private static final Pattern TAG =
      Pattern.compile("(?i)[<\\uFF1C\\uFE64](?=[^\\p{L}\\p{N}<\\uFF1C\\uFE64]*+quoted-)");

  private Frame() {}

  /**
   * The mark comes from the hash of the text, so the text cannot hold it. A model may not compare
   * marks, so the text is also left with nothing that looks like a frame's tag.
   */
  public static String of(Rank rank, String text) {
    String inside = inert(text).stripTrailing();
    String mark = Sha256.hex(inside).substring(0, 24);
    return "<quoted-%s rank=\"%s\">\n%s\n</quoted-%s>\n".formatted(mark, rank.word(), inside, mark);
  }

  /** Without the frames' tags, whose marks would show as a change with each edit. */
  static String unmarked(String text) {
    return text.replaceAll("(?m)^</?quoted-[0-9a-f]{24}.*\n", "");
  }

  /** A bot's words among a person's. Each line is marked, so none can pass for the person's. */
  public static String cited(String text) {
    return ("> " + inert(text)).replace("\n", "\n> ");
  }

  /** The person's own lines, without those that are {@link #cited}. */
  public static String uncited(String text) {
    return text.replaceAll("(?m)^> .*\n?", "");
  }

  /** Without tags, hidden characters, or any line break but the line feed. */
  static String inert(String text) {
    return TAG.matcher(Printable.of(text.replace("\r\n", "\n"))).replaceAll("&lt;");
  }
}
