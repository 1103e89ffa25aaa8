package org.countersign.core.serving;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.countersign.core.text.Place;

/** A file of {@code key=value} lines. A refusal quotes no value, which could be a secret. */
final class SettingLines {
  private static final Pattern QUOTE_OR_COMMENT = Pattern.compile("^[\"']|\\s#");

  private final String file;
  private final String code;
  private final Map<String, List<Line>> lines = new HashMap<>();

  private record Line(Place place, String value) {}

  /** A kind of value, and what to write if a line is not of it. */
  record Kind(Predicate<String> fits, String remedy) {
    static Kind matching(String pattern, String remedy) {
      return new Kind(Pattern.compile(pattern).asMatchPredicate(), remedy);
    }
  }

  SettingLines(String text, String file, String code, List<String> keys) {
    this.file = file;
    this.code = code;
    List<String> all = text.lines().map(String::strip).toList();
    for (int i = 0; i < all.size(); i++) {
      String line = all.get(i);
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      Place place = new Place(file, i + 1);
      int equals = line.indexOf('=');
      String key = equals < 0 ? "" : line.substring(0, equals).strip().toLowerCase(Locale.ROOT);
      String value = line.substring(equals + 1).strip();
      if (!keys.contains(key)) {
        throw place.refusal(
            code,
            "this is not a setting.",
            "Write key=value, with one of these keys: " + String.join(", ", keys) + ".");
      }
      if (value.isEmpty()) {
        throw place.refusal(code, key + " has no value.", "Give it one, or remove the line.");
      }
      if (QUOTE_OR_COMMENT.matcher(value).find()) {
        throw place.refusal(
            code,
            key + " has quotes, or a comment after it.",
            "Write the value alone, and a comment on a line of its own.");
      }
      lines.computeIfAbsent(key, _ -> new ArrayList<>()).add(new Line(place, value));
    }
  }

  List<String> all(String key, Kind kind) {
    List<Line> found = lines.getOrDefault(key, List.of());
    for (Line line : found) {
      if (!kind.fits().test(line.value())) {
        throw line.place().refusal(code, key + " cannot be read.", kind.remedy());
      }
    }
    return found.stream().map(Line::value).toList();
  }

  Optional<String> one(String key, Kind kind) {
    List<Line> found = lines.getOrDefault(key, List.of());
    if (found.size() > 1) {
      throw found.get(1).place().refusal(code, key + " is set twice.", "Keep one of them.");
    }
    return all(key, kind).stream().findFirst();
  }

  String required(String key, Kind kind) {
    return one(key, kind)
        .orElseThrow(
            () -> new Place(file, 0).refusal(code, "%s is missing.".formatted(key), kind.remedy()));
  }

  /** Of lines such as {@code key=name=value}. */
  SortedMap<String, String> pairs(String key, Kind kind) {
    SortedMap<String, String> pairs = new TreeMap<>();
    all(key, kind).stream()
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> pairs.put(pair[0], pair[1]));
    return Collections.unmodifiableSortedMap(pairs);
  }
}
