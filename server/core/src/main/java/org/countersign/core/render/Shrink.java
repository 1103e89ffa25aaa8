package org.countersign.core.render;

import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Named;
import org.countersign.core.text.Printable;

/** What is done where a region's new text would lose much of what stands there. */
public enum Shrink implements Named {
  /** The region stays as it is. */
  PRESERVE,
  /** It is replaced, and a copy is pointed out. */
  WARN,
  /** Nothing at all is written. */
  HALT,
  ALLOW;

  private static final Pattern ITEM = Pattern.compile("(?m)^[ \\t]*+(?:[-*+]|\\d++[.)])[ \\t]");
  private static final Pattern WORD = Pattern.compile("`([^`\\n]++)`|[\\w./*-]++");
  private static final Pattern PATH_OR_NAME =
      Pattern.compile("[\\w*.][/_][\\w*.]|\\w\\w\\.[a-z]|[a-z][A-Z]|[A-Z]-\\d");

  /** How the text shrinks, if it does. */
  static Optional<String> loss(String old, String now) {
    if (now.length() * 2 < old.length()) {
      return Optional.of("it would have less than half its length");
    }
    long fewer = ITEM.matcher(old).results().count() - ITEM.matcher(now).results().count();
    if (fewer >= 3) {
      return Optional.of("it would have %s list items fewer".formatted(fewer));
    }
    Set<String> lost = names(old);
    lost.removeAll(names(now));
    return lost.stream().findFirst().map(name -> "it would lose " + Printable.quoted(name));
  }

  /** All in backticks, and words that look like a path or an identifier. */
  private static Set<String> names(String text) {
    Set<String> names = new LinkedHashSet<>();
    for (Matcher word = WORD.matcher(text); word.find(); ) {
      if (word.group(1) != null) {
        names.add(word.group(1));
      } else if (PATH_OR_NAME.matcher(word.group()).find()) {
        names.add(word.group().replaceFirst("\\.$", ""));
      }
    }
    return names;
  }
}
