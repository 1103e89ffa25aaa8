package org.countersign.core.team;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.core.Json;
import org.countersign.core.text.Sizes;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Compares two versions of a team through their JSON, so that no key can be left out. */
final class Differences {
  private static final List<String> NAMED_LISTS =
      List.of("repositories", "providers", "connectors", "bots");
  private static final Set<String> DURATIONS =
      Set.of("gate_timeout", "checks_timeout", "issue_poll", "time");

  /** Lists that say something by being empty, since they are then not the default. */
  private static final Pattern BOUNDS =
      Pattern.compile(
          "flows\\..*|pack\\.roles\\..*|ceiling\\.\\w+|bots\\..*\\.sandbox\\.(read|write|deny_read)");

  private static final Set<String> SIZES = Set.of("memory", "result", "upload", "size", "storage");

  private Differences() {}

  static List<String> between(@Nullable TeamSpec old, TeamSpec now) {
    return each(old, now).stream().map(Difference::line).toList();
  }

  static List<Difference> each(@Nullable TeamSpec old, TeamSpec now) {
    JsonNode oldTree = old == null ? Json.MAPPER.createObjectNode() : tree(old);
    JsonNode newTree = tree(now);
    Map<List<String>, String> before = values(oldTree);
    Map<List<String>, String> after = values(newTree);
    List<Difference> found = new ArrayList<>();
    after.forEach((path, value) -> {
      if (!value.equals(before.get(path))) {
        found.add(new Difference(path, before.get(path), value));
      }
    });
    before.forEach((path, value) -> {
      if (!after.containsKey(path)) {
        found.add(new Difference(path, value, null));
      }
    });
    // The order counts: among equal bots, the first is cast.
    for (String list : NAMED_LISTS) {
      List<String> was = shared(oldTree.path(list), newTree.path(list));
      List<String> is = shared(newTree.path(list), oldTree.path(list));
      if (!was.equals(is)) {
        found.add(new Difference(List.of(list), was.toString(), is.toString()));
      }
    }
    return found;
  }

  private static JsonNode tree(TeamSpec team) {
    return Json.MAPPER.valueToTree(team);
  }

  private static Map<List<String>, String> values(JsonNode team) {
    Map<List<String>, String> values = new LinkedHashMap<>();
    team.forEachEntry((key, value) -> collect(List.of(key), key, value, values));
    return values;
  }

  private static void collect(
      List<String> path, String key, JsonNode node, Map<List<String>, String> values) {
    String dotted = String.join(".", path);
    if (NAMED_LISTS.contains(dotted)) {
      for (JsonNode item : node) {
        JsonNode rest = item.asObject().deepCopy().without("name");
        collect(below(path, name(item)), "", rest, values);
      }
    } else if (node.isObject()) {
      // A variable or a tool may be named like a key with a unit, and a flow's values are as typed.
      boolean verbatim = key.equals("env") || key.equals("pins") || path.getFirst().equals("flows");
      node.forEachEntry(
          (member, value) -> collect(below(path, member), verbatim ? "" : member, value, values));
    } else if (!node.isArray() || !node.isEmpty() || BOUNDS.matcher(dotted).matches()) {
      values.put(path, asTyped(key, node));
    }
  }

  private static List<String> below(List<String> path, String key) {
    return Stream.concat(path.stream(), Stream.of(key)).toList();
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
