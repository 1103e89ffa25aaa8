package org.countersign.core.language;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One sentence with gaps, as in {@code The bot {0} failed.}
 *
 * @param words the text before, between and after its gaps
 */
public record Template(List<String> words) {
  /** Stands for a gap in a text that is not yet divided into sentences. */
  public static final String GAP = "\uE000";

  private static final Pattern FORMAT = Pattern.compile("%[-,0-9.$]*+[sdfxX]|%%");
  private static final Pattern NUMBERED = Pattern.compile("\\{([0-9]{1,2})}");
  private static final Pattern BETWEEN = Pattern.compile("((?<=[.!?]) ++|\n\\s*+)");

  /** As the catalogue writes it, with its gaps numbered from 0. */
  public static Template parse(String key) {
    return new Template(List.of(NUMBERED.split(key, -1)));
  }

  public static Template ofGaps(String sentence) {
    return new Template(List.of(sentence.split(GAP, -1)));
  }

  /** A pattern of {@link String#format}, with {@link #GAP} in the place of each value. */
  public static String withGaps(String format) {
    return FORMAT.matcher(format).replaceAll(found -> found.group().equals("%%") ? "%" : GAP);
  }

  /** Sentences at the even places, and what is between them at the odd ones. */
  public static List<String> sentences(String text) {
    return List.of(BETWEEN.splitWithDelimiters(text, -1));
  }

  /** Puts the values into a sentence of any language, whose gaps may be in another order. */
  static String fill(String sentence, List<String> values) {
    return NUMBERED
        .matcher(sentence)
        .replaceAll(gap -> Matcher.quoteReplacement(values.get(Integer.parseInt(gap.group(1)))));
  }

  public String key() {
    StringBuilder key = new StringBuilder(words.getFirst());
    for (int i = 1; i < words.size(); i++) {
      key.append('{').append(i - 1).append('}').append(words.get(i));
    }
    return key.toString();
  }

  int gaps() {
    return words.size() - 1;
  }

  /** How much of it is fixed. */
  int weight() {
    return words.stream().mapToInt(String::length).sum();
  }

  /** What stands in its gaps, if the sentence is one of its kind. It takes linear time. */
  Optional<List<String>> valuesIn(String sentence) {
    int from = words.getFirst().length();
    int end = sentence.length() - words.getLast().length();
    if (end < from
        || !sentence.startsWith(words.getFirst())
        || !sentence.endsWith(words.getLast())) {
      return Optional.empty();
    }
    List<String> values = new ArrayList<>();
    for (String word : words.subList(1, gaps())) {
      int at =
          word.isEmpty() ? endOfFirstWord(sentence, from, end) : sentence.indexOf(word, from, end);
      if (at < 0) {
        return Optional.empty();
      }
      values.add(sentence.substring(from, at));
      from = at + word.length();
    }
    values.add(sentence.substring(from, end));
    return Optional.of(values);
  }

  // Of two gaps in a row, the second is mostly an optional clause.
  private static int endOfFirstWord(String sentence, int from, int end) {
    int at = from;
    while (at < end && sentence.charAt(at) != ' ' && sentence.charAt(at) != ',') {
      at++;
    }
    return at;
  }
}
