package org.countersign.core.imports;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.text.Place;
import org.jspecify.annotations.Nullable;

/** Reads INI as Python's configparser does without interpolation, which no Java library does. */
final class Ini {
  private static final Pattern SECTION = Pattern.compile("\\[([^\\]]++)\\].*");
  private static final Pattern KEY = Pattern.compile("([^=:]++)[=:](.*)");
  // Around one plain word, quotes mean nothing, not even to a shell.
  private static final Pattern QUOTED = Pattern.compile("^([\"'])([\\w./:-]*)\\1$");
  private static final String DEFAULTS = "DEFAULT";

  private Ini() {}

  /** By {@code section.key}. */
  static Map<String, String> read(String text, String file) {
    Map<String, Map<String, String>> sections = new LinkedHashMap<>();
    Map<String, String> section = null;
    String key = null;
    int depth = 0;
    int number = 0;
    for (String raw : text.split("\n", -1)) {
      Place place = new Place(file, ++number);
      String line = Rows.trimmed(raw);
      if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
        continue;
      }
      int indent = raw.indexOf(line);
      Matcher heading = SECTION.matcher(line);
      Matcher pair = KEY.matcher(line);
      if (section != null && key != null && indent > depth) {
        section.merge(key, line, (old, more) -> (old + "\n" + more).strip());
      } else if (heading.matches()) {
        section = new LinkedHashMap<>();
        key = null;
        requireNew(sections.put(heading.group(1).strip(), section), place);
      } else if (section != null && pair.matches()) {
        key = Rows.trimmed(pair.group(1)).toLowerCase(Locale.ROOT);
        depth = indent;
        requireNew(
            section.put(key, QUOTED.matcher(Rows.trimmed(pair.group(2))).replaceFirst("$2")),
            place);
      } else {
        throw place.refusal(
            "bad-ini",
            "this is neither a [section] nor a key = value inside one.",
            "Mend the line, or start it with #.");
      }
    }
    Map<String, String> flat = new LinkedHashMap<>();
    sections.forEach((name, own) -> {
      sections
          .getOrDefault(DEFAULTS, Map.of())
          .forEach((each, value) -> flat.put(name + "." + each, value));
      own.forEach((each, value) -> flat.put(name + "." + each, value));
    });
    return flat;
  }

  private static void requireNew(@Nullable Object earlier, Place place) {
    if (earlier != null) {
      throw place.refusal(
          "duplicate-key", "this section or key is given twice.", "Keep one of them.");
    }
  }
}
