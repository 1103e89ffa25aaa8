package org.countersign.core.team;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Sizes;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Compares two versions of a team through their JSON, so that no key can be left out. */
final class Differences {
  private static final List<String> NAMED_LISTS = List.of("repositories", "providers", "bots");
  private static final Set<String> DURATIONS = Set.of("gate_timeout", "time");

  /** Lists that say something by being empty, since they are then not the default. */
  private static final Pattern BOUNDS =
      Pattern.compile("ceiling\\.\\w+|bots\\..*\\.sandbox\\.(read|write|deny_read)");

  private static final Set<String> SIZES = Set.of("memory", "result", "upload", "size", "storage");

  private Differences() {}

  static List<String> between(@Nullable TeamSpec old, TeamSpec now) {
    JsonNode oldTree = old == null ? Json.MAPPER.createObjectNode() : tree(old);
    JsonNode newTree = tree(now);
    Map<String, String> before = values(oldTree);
    Map<String, String> after = values(newTree);
    List<String> lines = new ArrayList<>();
    after.forEach((path, value) -> {
      String was = before.get(path);
      if (was == null) {
        lines.add("+ %s: %s".formatted(path, value));
      } else if (!was.equals(value)) {
        lines.add("~ %s: %s -> %s".formatted(path, was, value));
      }
    });
    before.forEach((path, value) -> {
      if (!after.containsKey(path)) {
        lines.add("- %s: %s".formatted(path, value));
      }
    });
    // The order counts: among equal bots, the first is cast.
    for (String list : NAMED_LISTS) {
      List<String> was = shared(oldTree.path(list), newTree.path(list));
      List<String> is = shared(newTree.path(list), oldTree.path(list));
      if (!was.equals(is)) {
        lines.add("~ order of %s: %s -> %s".formatted(list, was, is));
      }
    }
    return lines.stream().map(Printable::line).toList();
  }

  private static JsonNode tree(TeamSpec team) {
    return Json.MAPPER.valueToTree(team);
  }

  private static Map<String, String> values(JsonNode team) {
    Map<String, String> values = new LinkedHashMap<>();
    team.forEachEntry((key, value) -> collect(key, key, value, values));
    return values;
  }

  private static void collect(String path, String key, JsonNode node, Map<String, String> values) {
    if (NAMED_LISTS.contains(path)) {
      for (JsonNode item : node) {
        JsonNode rest = item.asObject().deepCopy().without("name");
        collect(path + "." + name(item), "", rest, values);
      }
    } else if (node.isObject()) {
      // A variable may be named like a key with a unit.
      node.forEachEntry((member, value) ->
          collect(path + "." + member, key.equals("env") ? "" : member, value, values));
    } else if (!node.isArray() || !node.isEmpty() || BOUNDS.matcher(path).matches()) {
      values.put(path, asTyped(key, node));
    }
  }

  private static String asTyped(String key, JsonNode value) {
    if (DURATIONS.contains(key)) {
      return Quantities.spell(Duration.parse(value.asString()));
    }
    if (SIZES.contains(key)) {
      return Sizes.exact(value.asLong());
    }
    return value.isNumber()
        ? value.decimalValue().stripTrailingZeros().toPlainString()
        : value.toString();
  }

  private static List<String> shared(JsonNode list, JsonNode other) {
    List<String> others = other.valueStream().map(Differences::name).toList();
    return list.valueStream().map(Differences::name).filter(others::contains).toList();
  }

  private static String name(JsonNode item) {
    return item.path("name").asString();
  }
}
