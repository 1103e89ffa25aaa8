package org.countersign.core.text;

import java.util.regex.Pattern;

/**
 * Makes text inert on a forge. A code block is not enough: titles and commit messages have none,
 * and closing keywords may be looked for in the raw text. So each reference is also split.
 */
public final class ForgeText {
  /** Within a mention, an issue's number, key or link, a quick action, and an order to skip CI. */
  private static final Pattern JOINT =
      Pattern.compile(
          "(?m)(?<=@)(?=\\S)|(?<=[#!])(?=\\d)|(?<=[A-Za-z]-)(?=\\d)|(?<=:/)(?=/)|(?<=^/)(?=\\w)"
              + "|(?<=/issues/|/work_items/)|(?i)(?<=\\[)(?=skip|ci|no|actions)|(?<=\\*\\*\\*)(?=no_ci)");

  private static final Pattern BACKTICKS = Pattern.compile("`{3}");
  private static final String WORD_JOINER = "\u2060";

  private ForgeText() {}

  /** For a title or a commit's subject, where a space is plainer than what cannot be seen. */
  public static String line(String text) {
    return JOINT.matcher(Printable.line(text)).replaceAll(" ");
  }

  /** A Markdown code block that the text, cut to this length, cannot end. */
  public static String block(String text, int longest) {
    String split = JOINT.matcher(Printable.of(text).strip()).replaceAll(WORD_JOINER);
    String inside = BACKTICKS.matcher(split).replaceAll("``" + WORD_JOINER + "`" + WORD_JOINER);
    return "```text\n" + Printable.clip(inside, longest) + "\n```\n";
  }
}
