package org.countersign.core.team;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Two people's changes to one value of a {@link TeamDocument}, joined key by key and item by item.
 *
 * @param clashes the paths that both changed in different ways, and where it has mine
 */
public record MergedValue(JsonNode value, List<List<String>> clashes) {
  /** {@code base} is what both started from. */
  public static MergedValue of(List<String> path, JsonNode base, JsonNode theirs, JsonNode mine) {
    List<List<String>> clashes = new ArrayList<>();
    return new MergedValue(merge(path, base, theirs, mine, clashes), clashes);
  }

  private static JsonNode merge(
      List<String> path,
      JsonNode base,
      JsonNode theirs,
      JsonNode mine,
      List<List<String>> clashes) {
    if (theirs.equals(base) || theirs.equals(mine)) {
      return mine;
    }
    if (mine.equals(base)) {
      return theirs;
    }
    if (theirs.isObject() && mine.isObject()) {
      return members(path, base, theirs, mine, clashes);
    }
    if (theirs.isArray() && mine.isArray() && !Difference.isSequence(path)) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(members(path, byName(base), byName(theirs), byName(mine), clashes).values());
    }
    clashes.add(path);
    return mine;
  }

  private static ObjectNode members(
      List<String> path,
      JsonNode base,
      JsonNode theirs,
      JsonNode mine,
      List<List<String>> clashes) {
    Set<String> keys = new LinkedHashSet<>(theirs.propertyNames());
    keys.addAll(mine.propertyNames());
    ObjectNode merged = Json.MAPPER.createObjectNode();
    for (String key : keys) {
      List<String> below = Stream.concat(path.stream(), Stream.of(key)).toList();
      JsonNode value = merge(below, base.path(key), theirs.path(key), mine.path(key), clashes);
      if (!value.isMissingNode()) {
        merged.set(key, value);
      }
    }
    return merged;
  }

  private static ObjectNode byName(JsonNode list) {
    ObjectNode items = Json.MAPPER.createObjectNode();
    list.forEach(
        item -> items.set(item.isString() ? item.asString() : TeamDocument.nameOf(item), item));
    return items;
  }
}
