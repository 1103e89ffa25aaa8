package org.countersign.core.text;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.core.Refusal;

/** A {@code key=value} line of a file. A refusal quotes no value, which could be a secret. */
public record Setting(String key, String value, Place place, String code) {
  private static final Pattern QUOTE_OR_COMMENT = Pattern.compile("^[\"']|\\s#");

  /** The text's settings in their order, each judged only as it is reached. */
  public static Stream<Setting> in(String text, String file, String code, List<String> keys) {
    List<String> lines = text.lines().map(String::strip).toList();
    return IntStream.range(0, lines.size())
        .filter(i -> !lines.get(i).isEmpty() && !lines.get(i).startsWith("#"))
        .mapToObj(i -> read(lines.get(i), new Place(file, i + 1), code, keys));
  }

  private static Setting read(String line, Place place, String code, List<String> keys) {
    int equals = line.indexOf('=');
    String key = equals < 0 ? "" : line.substring(0, equals).strip().toLowerCase(Locale.ROOT);
    if (!keys.contains(key)) {
      throw place.refusal(
          code,
          "this is not a setting.",
          "Write key=value, with one of these keys: " + String.join(", ", keys) + ".");
    }
    return new Setting(key, line.substring(equals + 1).strip(), place, code);
  }

  public void requireValue() {
    if (value.isEmpty()) {
      throw bad(key + " has no value.", "Give it one, or remove the line.");
    }
  }

  /** A shell would drop quotes and a comment, and here they would be part of the value. */
  public void requireBare() {
    if (QUOTE_OR_COMMENT.matcher(value).find()) {
      throw bad(
          key + " has quotes, or a comment after it.",
          "Write the value alone, and a comment on a line of its own.");
    }
  }

  /** Enters it under its key, which must not be there yet. */
  public void putOnce(Map<String, Setting> settings) {
    if (settings.put(key, this) != null) {
      throw setTwice();
    }
  }

  public Refusal setTwice() {
    return bad(key + " is set twice.", "Keep one of them.");
  }

  public Refusal bad(String fault, String remedy) {
    return place.refusal(code, fault, remedy);
  }
}
