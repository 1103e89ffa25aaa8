package org.countersign.gateway;

import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Finds a request's members in any letter case, since some servers read them so. */
final class Members {
  private Members() {}

  /** Through upper case, which also takes the long s for an s. */
  static String folded(String name) {
    return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  static List<String> names(JsonNode object, String name) {
    return object.propertyNames().stream().filter(name::equalsIgnoreCase).toList();
  }

  /** Without nulls, which clients send for what they leave out. */
  static List<JsonNode> values(JsonNode object, String name) {
    return names(object, name).stream().map(object::get).filter(value -> !value.isNull()).toList();
  }

  /** Empty if it is absent. What is no text, or is given in two spellings, reads as "?". */
  static String word(JsonNode object, String name) {
    List<JsonNode> values = values(object, name);
    if (values.isEmpty()) {
      return "";
    }
    return values.size() == 1 && values.getFirst().isString() ? values.getFirst().asString() : "?";
  }
}
