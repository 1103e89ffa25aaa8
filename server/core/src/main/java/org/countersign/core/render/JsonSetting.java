package org.countersign.core.render;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;

/**
 * One value in a JSON file, which can hold no fences.
 *
 * @param key the names that lead to it, joined by dots
 * @param item whether the key names a list, of which this is one item
 */
public record JsonSetting(
    String key, JsonNode value, @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean item) {
  public JsonSetting {
    Objects.requireNonNull(key);
    Objects.requireNonNull(value);
  }

  static JsonSetting flag(String key, boolean value) {
    return new JsonSetting(key, Json.MAPPER.valueToTree(value), false);
  }

  static JsonSetting item(String key, String value) {
    return new JsonSetting(key, Json.MAPPER.valueToTree(value), true);
  }
}
