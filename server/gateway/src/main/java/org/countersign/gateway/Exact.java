package org.countersign.gateway;

import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/** Reads JSON that every parser would read alike. */
final class Exact {
  static final ObjectReader READER =
      Json.MAPPER
          .reader()
          .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private Exact() {}

  /** Null unless the text is one object without a repeated member. */
  static @Nullable ObjectNode object(String text) {
    try {
      return READER.readTree(text) instanceof ObjectNode object ? object : null;
    } catch (JacksonException | NumberFormatException _) {
      return null;
    }
  }

  /** Empty if the member is absent, or is no text. */
  static String text(JsonNode object, String member) {
    JsonNode value = object.path(member);
    return value.isString() ? value.stringValue() : "";
  }

  /** Negative if the member is no position in a list. */
  static int position(JsonNode object, String member) {
    return object.path(member).isInt() ? object.path(member).intValue() : -1;
  }
}
