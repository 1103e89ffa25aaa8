package org.countersign.core.harness;

import java.util.ArrayList;
import java.util.List;
import org.countersign.core.Json;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/** Finds the JSON objects in a model's prose. */
final class EmbeddedJson {
  /** Each attempt may read to the end, so this bounds the work. */
  private static final int MOST_ATTEMPTS = 500;

  private static final ObjectReader FIRST_VALUE =
      Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private EmbeddedJson() {}

  /** The outermost objects, in order. None if the text has too many braces to try them all. */
  static List<JsonNode> in(String text) {
    List<JsonNode> found = new ArrayList<>();
    char[] characters = text.toCharArray();
    int at = text.indexOf('{');
    for (int attempt = 0; at >= 0 && attempt < MOST_ATTEMPTS; attempt++) {
      int length = 1;
      try (JsonParser parser = FIRST_VALUE.createParser(characters, at, characters.length - at)) {
        found.add(FIRST_VALUE.readTree(parser));
        length = (int) parser.currentLocation().getCharOffset();
      } catch (JacksonException _) {
        // An ordinary brace.
      }
      at = text.indexOf('{', at + length);
    }
    return at < 0 ? found : List.of();
  }
}
