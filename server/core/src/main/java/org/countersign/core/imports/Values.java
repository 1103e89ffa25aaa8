package org.countersign.core.imports;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.text.Place;
import tools.jackson.databind.JsonNode;

/**
 * The keys of one file, with dots between nested names. Whichever a reader neither takes nor skips
 * is listed by {@link #close}, so that none is dropped unannounced.
 */
final class Values {
  private static final int MOST = 2000;

  private final Plan plan;
  private final String file;
  private final Map<String, JsonNode> values = new LinkedHashMap<>();

  Values(Plan plan, String file, JsonNode tree) {
    this.plan = plan;
    this.file = file;
    tree.forEachEntry(this::flatten);
    // Each value is judged with the whole team file, which takes its time.
    if (values.values().stream().mapToLong(node -> Math.max(1, node.size())).sum() > MOST) {
      throw new Place(file, 0)
          .refusal(
              "import-too-large",
              "it has more than 2,000 values.",
              "Check the tool's name and the path.");
    }
  }

  Values(Plan plan, String file, Map<String, String> flat) {
    this(plan, file, (JsonNode) Json.MAPPER.valueToTree(flat));
  }

  private void flatten(String key, JsonNode node) {
    if (node.isObject() && !node.isEmpty()) {
      node.forEachEntry((name, value) -> flatten(key + "." + name, value));
    } else if (node.isArray() && node.valueStream().anyMatch(JsonNode::isContainer)) {
      for (int at = 0; at < node.size(); at++) {
        flatten(key + "." + at, node.get(at));
      }
    } else {
      values.put(key, node);
    }
  }

  static List<String> strings(JsonNode node) {
    return node.isContainer()
        ? node.valueStream().map(each -> each.asString("")).toList()
        : node.asString("").isBlank() ? List.of() : List.of(node.asString());
  }

  Item item(String key) {
    return new Item(file, key);
  }

  /** Those of the keys that have a value. */
  List<Item> items(String... keys) {
    return Stream.of(keys).filter(this::has).map(this::item).toList();
  }

  boolean has(String key) {
    return !list(key).isEmpty();
  }

  /** Empty if it is absent. */
  String text(String key) {
    return String.join(" ", list(key)).strip();
  }

  String word(String key) {
    return text(key).toLowerCase(Locale.ROOT);
  }

  /** As Python reads a yes, in INI and in YAML. */
  boolean isYes(String key) {
    return word(key).matches("true|yes|on|1");
  }

  boolean isNo(String key) {
    return word(key).matches("false|no|off|0");
  }

  List<String> list(String key) {
    return strings(values.getOrDefault(key, Json.MAPPER.missingNode()));
  }

  List<String> keys(String pattern) {
    return values.keySet().stream().filter(Pattern.compile(pattern).asMatchPredicate()).toList();
  }

  /** The names right below a key. */
  List<String> below(String key) {
    return values.keySet().stream()
        .filter(each -> each.startsWith(key + "."))
        .map(each -> each.substring(key.length() + 1).split("\\.", 2)[0])
        .distinct()
        .toList();
  }

  /** Takes the key's text, if it has one. */
  void copy(String key, String... path) {
    if (has(key)) {
      plan.set(item(key), List.of(path), text(key));
    }
  }

  /** Skips the keys that match, have a value and are not yet in the report. */
  void skip(String pattern, String reason) {
    keys(pattern).stream()
        .filter(key -> has(key) && !plan.mentions(item(key)))
        .forEach(key -> plan.skip(item(key), reason));
  }

  void close() {
    skip("(?s).*", Why.NO_COUNTERPART);
    values.keySet().stream()
        .map(this::item)
        .filter(item -> !plan.mentions(item))
        .forEach(item -> plan.skip(item, Why.EMPTY));
    if (values.isEmpty()) {
      plan.skip(Item.whole(file), Why.EMPTY);
    }
  }
}
