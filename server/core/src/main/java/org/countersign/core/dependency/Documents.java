package org.countersign.core.dependency;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.toml.TomlFactory;
import tools.jackson.dataformat.toml.TomlMapper;

/** JSON, TOML and YAML as one kind of tree, of a limited depth. */
final class Documents {
  static final int DEEPEST = 100;
  private static final int MOST_SIGNS = 1_000_000;

  private static final StreamReadConstraints LIMITS =
      StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build();

  // The last of two equal keys wins, as it does for the package managers.
  private static final ObjectMapper JSON =
      new JsonMapper(JsonFactory.builder().streamReadConstraints(LIMITS).build());
  private static final ObjectMapper TOML =
      new TomlMapper(TomlFactory.builder().streamReadConstraints(LIMITS).build());

  private Documents() {}

  static JsonNode json(String text) {
    return object(JSON.readTree(bounded(text)));
  }

  static JsonNode toml(String text) {
    return object(TOML.readTree(bounded(text)));
  }

  /**
   * Each document, with all scalars as text. No lock has an alias or a merge key, so they are
   * refused.
   */
  static List<JsonNode> yaml(String text) {
    LoadSettings settings =
        LoadSettings.builder()
            .setBufferSize(text.length() + 1)
            .setCodePointLimit(Reading.LARGEST_FILE)
            .build();
    List<JsonNode> documents = new ArrayList<>();
    try {
      for (Iterator<Event> events = new Parse(settings).parseString(bounded(text)).iterator();
          events.hasNext(); ) {
        if (events.next() instanceof DocumentStartEvent) {
          documents.add(object(node(events.next(), events, 0)));
        }
      }
    } catch (IllegalArgumentException _) {
      throw new Malformed();
    }
    return documents;
  }

  /** A member's text, or nothing. */
  static String text(JsonNode node, String member) {
    return node.path(member).stringValue("");
  }

  /** Each of these signs may cost a node, which takes far more memory than its text. */
  static String bounded(String text) {
    if (text.chars().filter(c -> "{[<.,-?".indexOf(c) >= 0).count() > MOST_SIGNS) {
      throw new Malformed();
    }
    return text;
  }

  private static JsonNode node(Event event, Iterator<Event> events, int depth) {
    if (event instanceof ScalarEvent scalar) {
      return JsonNodeFactory.instance.stringNode(scalar.getValue());
    }
    if (depth >= DEEPEST || !(event instanceof CollectionStartEvent)) {
      throw new Malformed();
    }
    ArrayNode items = JsonNodeFactory.instance.arrayNode();
    for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
      items.add(node(next, events, depth + 1));
    }
    if (!(event instanceof MappingStartEvent)) {
      return items;
    }
    ObjectNode members = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < items.size(); i += 2) {
      if (!items.get(i).isString() || items.get(i).stringValue().equals("<<")) {
        throw new Malformed();
      }
      members.set(items.get(i).stringValue(), items.get(i + 1));
    }
    return members;
  }

  private static JsonNode object(JsonNode node) {
    if (!node.isObject()) {
      throw new Malformed();
    }
    return node;
  }
}
