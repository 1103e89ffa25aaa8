package org.countersign.core.signature;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * An object of a signed format, read within limits and without coercion. {@code what} starts the
 * sentence of each {@link Unverifiable} that it throws.
 */
public record StrictJson(JsonNode node, String what) {
  private static final int MAX_DEPTH = 32;
  private static final int MAX_TOKENS = 1_000_000;
  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxTokenCount(MAX_TOKENS)
                          .build())
                  .build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  public StrictJson {
    if (!node.isObject()) {
      throw new Unverifiable(what + " is not a JSON object.");
    }
  }

  public static StrictJson parse(String json, String what) {
    if (json.isBlank()) {
      throw new Unverifiable(what + " is empty.");
    }
    try {
      return new StrictJson(MAPPER.readTree(json), what);
    } catch (StreamConstraintsException e) {
      throw new Unverifiable(
          "%s is nested deeper than %d levels, or holds too many or too long values."
              .formatted(what, MAX_DEPTH),
          e);
    } catch (JacksonException e) {
      throw new Unverifiable(what + " " + fault(e) + place(e.getLocation()) + ".", e);
    }
  }

  public String text(String member) {
    JsonNode value = node.path(member);
    if (!value.isString()) {
      throw lacks("text", member);
    }
    return value.stringValue();
  }

  /** A whole number that is not negative. */
  public long count(String member) {
    JsonNode value = node.path(member);
    if (!value.isIntegralNumber() || !value.canConvertToLong() || value.longValue() < 0) {
      throw lacks("whole number", member);
    }
    return value.longValue();
  }

  public StrictJson object(String member) {
    if (!node.path(member).isObject()) {
      throw lacks("object", member);
    }
    return new StrictJson(node.path(member), what);
  }

  public List<StrictJson> objects(String member) {
    JsonNode list = node.path(member);
    if (!list.isArray() || !list.valueStream().allMatch(JsonNode::isObject)) {
      throw lacks("list of objects", member);
    }
    return list.valueStream().map(item -> new StrictJson(item, what)).toList();
  }

  public List<String> texts(String member) {
    JsonNode list = node.path(member);
    if (!list.isArray() || !list.valueStream().allMatch(JsonNode::isString)) {
      throw lacks("list of texts", member);
    }
    return list.valueStream().map(JsonNode::stringValue).toList();
  }

  private Unverifiable lacks(String type, String member) {
    return new Unverifiable("%s lacks the %s \"%s\".".formatted(what, type, member));
  }

  // Jackson's own messages quote the input, which may hold anything.
  private static String fault(JacksonException e) {
    String message = String.valueOf(e.getOriginalMessage());
    if (e instanceof UnexpectedEndOfInputException
        || message.startsWith("Unexpected end-of-input")) {
      return "is cut short";
    }
    return message.startsWith("Duplicate") ? "names a member twice" : "is not JSON";
  }

  private static String place(@Nullable TokenStreamLocation at) {
    return at == null || at.getLineNr() < 1 ? "" : " (line " + at.getLineNr() + ")";
  }
}
