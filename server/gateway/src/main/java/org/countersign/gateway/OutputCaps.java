package org.countersign.gateway;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and sets the members by which a request bounds its answer. */
record OutputCaps(ObjectNode request, Endpoint endpoint) {
  /** In lower case, since some servers read names in any. The last is llama.cpp's own. */
  private static final Set<String> CAPS =
      Set.of("max_tokens", "max_completion_tokens", "max_output_tokens", "n_predict");

  private static final Set<String> COUNTS = Set.of("n", "best_of", "n_cmpl");
  private static final int LEAST_ANSWER_AFTER_THINKING = 1024;

  /** The highest that it names, if this API's own member is among them. */
  @Nullable Long cap() {
    List<JsonNode> named = names(CAPS).stream().map(request::get).toList();
    boolean bounded =
        own().stream().anyMatch(request::hasNonNull)
            && named.stream()
                .allMatch(
                    cap -> cap.isIntegralNumber() && cap.canConvertToInt() && cap.intValue() > 0);
    return bounded ? named.stream().map(JsonNode::longValue).max(Long::compare).orElse(null) : null;
  }

  /** What is no whole number is left out by {@link #hold}, and so counts as one. */
  int answers() {
    return names(COUNTS).stream()
        .map(request::get)
        .filter(OutputCaps::isCount)
        .mapToInt(JsonNode::intValue)
        .max()
        .orElse(1);
  }

  /** Returns whether the request had to be changed. */
  boolean hold(long cap, URI provider) {
    List<String> odd = names(COUNTS).stream().filter(name -> !isCount(request.get(name))).toList();
    if (odd.isEmpty() && Objects.equals(cap(), cap)) {
      return false;
    }
    String member =
        own().stream().filter(request::hasNonNull).findFirst().orElseGet(() -> fresh(provider));
    request.remove(odd).remove(names(CAPS)).put(member, cap);
    if (request.get("thinking") instanceof ObjectNode thinking
        && thinking.path("budget_tokens").asLong(0) >= cap) {
      thinking.put("budget_tokens", cap - LEAST_ANSWER_AFTER_THINKING);
    }
    return true;
  }

  private List<String> own() {
    return switch (endpoint) {
      case MESSAGES, COUNT_TOKENS -> List.of("max_tokens");
      case RESPONSES -> List.of("max_output_tokens");
      case CHAT -> List.of("max_tokens", "max_completion_tokens");
    };
  }

  /** OpenAI's reasoning models refuse the older member, and some local servers ignore the newer. */
  private String fresh(URI provider) {
    String host = String.valueOf(provider.getHost()).toLowerCase(Locale.ROOT);
    return host.endsWith(".openai.com") || host.endsWith(".azure.com")
        ? own().getLast()
        : own().getFirst();
  }

  private List<String> names(Set<String> wanted) {
    return request.propertyNames().stream()
        .filter(name -> wanted.stream().anyMatch(name::equalsIgnoreCase))
        .toList();
  }

  private static boolean isCount(JsonNode count) {
    return count.isIntegralNumber() && count.canConvertToInt() && count.intValue() > 0;
  }
}
