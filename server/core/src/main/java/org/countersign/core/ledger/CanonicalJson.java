package org.countersign.core.ledger;

import java.io.IOException;
import org.countersign.core.Json;
import org.erdtman.jcs.JsonCanonicalizer;
import tools.jackson.databind.JsonNode;

/** RFC 8785 bytes of an object or a list whose numbers are whole and within ±(2^53 - 1). */
public final class CanonicalJson {
  private static final double LARGEST_EXACT = (double) ((1L << 53) - 1);

  private CanonicalJson() {}

  /** Throws IllegalArgumentException for a value that other readers might not get back exactly. */
  public static byte[] bytes(JsonNode value) {
    requireExact(value);
    try {
      return new JsonCanonicalizer(Json.write(value)).getEncodedUTF8();
    } catch (IOException e) {
      throw new IllegalArgumentException("Only an object or a list has canonical bytes.", e);
    }
  }

  private static void requireExact(JsonNode value) {
    if (value.isNumber()) {
      double number = value.numberValue().doubleValue();
      if (!value.canConvertToExactIntegral() || Math.abs(number) > LARGEST_EXACT) {
        throw new IllegalArgumentException("A number must be whole and below 2^53.");
      }
    } else if (value.isString()) {
      requireUnicode(value.stringValue());
    } else {
      value.propertyNames().forEach(CanonicalJson::requireUnicode);
      value.values().forEach(CanonicalJson::requireExact);
    }
  }

  // UTF-8 would turn a lone surrogate into '?', so that two texts had the same bytes.
  private static void requireUnicode(String text) {
    if (text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw new IllegalArgumentException("A text must not hold a lone surrogate.");
    }
  }
}
