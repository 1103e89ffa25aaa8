package org.countersign.core.harness;

import java.util.regex.Pattern;
import org.countersign.core.text.Printable;

/** Makes a bot's text short and storable, and takes its colour codes out. */
final class BotText {
  private static final Pattern COLOUR = Pattern.compile("\\x1B\\[[0-9;]{0,32}m");
  private static final Pattern SPACE = Pattern.compile("\\s+");

  private BotText() {}

  static String cut(String text, int longest) {
    return Printable.clip(Printable.storable(COLOUR.matcher(text).replaceAll("")).strip(), longest);
  }

  static String line(String text, int longest) {
    return cut(SPACE.matcher(text).replaceAll(" "), longest);
  }
}
