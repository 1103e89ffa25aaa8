package org.countersign.core.serving;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.countersign.core.text.Place;
import org.countersign.core.text.Setting;

/** A file of {@code key=value} lines. A refusal quotes no value, which could be a secret. */
final class SettingLines {

  private final String file;
  private final String code;
  private final Map<String, List<Setting>> lines = new HashMap<>();

  /** A kind of value, and what to write if a line is not of it. */
  record Kind(Predicate<String> fits, String remedy) {
    static Kind matching(String pattern, String remedy) {
      return new Kind(Pattern.compile(pattern).asMatchPredicate(), remedy);
    }
  }

  SettingLines(String text, String file, String code, List<String> keys) {
    this.file = file;
    this.code = code;
    Setting.in(text, file, code, keys)
        .forEach(setting -> {
          setting.requireValue();
          setting.requireBare();
          lines.computeIfAbsent(setting.key(), _ -> new ArrayList<>()).add(setting);
        });
  }

  List<String> all(String key, Kind kind) {
    List<Setting> found = lines.getOrDefault(key, List.of());
    for (Setting line : found) {
      if (!kind.fits().test(line.value())) {
        throw line.bad(key + " cannot be read.", kind.remedy());
      }
    }
    return found.stream().map(Setting::value).toList();
  }

  Optional<String> one(String key, Kind kind) {
    List<Setting> found = lines.getOrDefault(key, List.of());
    if (found.size() > 1) {
      throw found.get(1).setTwice();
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
