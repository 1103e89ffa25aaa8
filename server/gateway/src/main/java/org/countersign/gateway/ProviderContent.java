package org.countersign.gateway;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds content that a request only points to, and that the provider would fetch from the web or
 * from its own storage. Leaving it out would change the question, so such a call is refused.
 */
final class ProviderContent {
  private static final String BY_URL = "content by URL";
  private static final String STORED_FILE = "a stored file";

  /** A stored prompt can also bring tools with it. */
  private static final List<String> STORED =
      List.of("previous_response_id", "conversation", "prompt");

  private static final Set<String> INLINE_SOURCES = Set.of("base64", "text", "content");
  private static final Pattern INLINE_URL = Pattern.compile("(?i)data:");
  private static final Pattern SCHEME =
      Pattern.compile("(?i)\\s*+(?!data:)[a-z][a-z0-9+.-]{0,20}:");

  private ProviderContent() {}

  /** The first such content, in words. */
  static Optional<String> in(JsonNode request) {
    return STORED.stream()
        .filter(name -> Members.values(request, name).stream().anyMatch(id -> isId(name, id)))
        .findFirst()
        .map(name -> "stored content (" + name + ")")
        .or(() -> storedItem(request))
        .or(() ->
            Stream.of("system", "instructions", "messages", "input")
                .flatMap(name -> Members.values(request, name).stream())
                .flatMap(part -> within(part).stream())
                .findFirst());
  }

  private static boolean isId(String name, JsonNode value) {
    return !name.equals("prompt") || !value.isString();
  }

  /** A reference need not name its type. */
  private static Optional<String> storedItem(JsonNode request) {
    return Members.values(request, "input").stream()
        .flatMap(JsonNode::valueStream)
        .filter(item ->
            switch (Members.word(item, "type")) {
              case "item_reference", "?" -> true;
              case "" -> !Members.word(item, "id").isEmpty() && !item.has("role");
              default -> false;
            })
        .findFirst()
        .map(_ -> "stored content (item_reference)");
  }

  private static Optional<String> within(JsonNode node) {
    if (node.isArray()) {
      for (JsonNode item : node) {
        Optional<String> found = within(item);
        if (found.isPresent()) {
          return found;
        }
      }
    }
    for (Map.Entry<String, JsonNode> member : node.properties()) {
      Optional<String> found = at(Members.folded(member.getKey()), member.getValue());
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private static Optional<String> at(String name, JsonNode value) {
    if (value.isNull()) {
      return Optional.empty();
    }
    return switch (name) {
      // A tool's schema and arguments are the bot's own data, whatever their members are called.
      case "tools", "definition", "input", "arguments" -> Optional.empty();
      case "file_id" -> Optional.of(STORED_FILE);
      case "file_data" ->
          Optional.of(BY_URL).filter(_ -> SCHEME.matcher(value.asString("")).lookingAt());
      case "source" -> {
        String type = Members.word(value, "type");
        yield !value.isObject() || INLINE_SOURCES.contains(type)
            ? within(value)
            : Optional.of(type.equals("file") ? STORED_FILE : BY_URL);
      }
      default -> name.endsWith("_url") ? byUrl(value) : within(value);
    };
  }

  private static Optional<String> byUrl(JsonNode value) {
    String url = value.isString() ? value.asString() : Members.word(value, "url");
    return INLINE_URL.matcher(url).lookingAt() ? Optional.empty() : Optional.of(BY_URL);
  }
}
