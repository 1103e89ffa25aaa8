package org.countersign.gateway;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** The body of a model call, as it goes to the provider. */
final class ModelRequest {
  private static final int MOST_NAMED = 10;

  /** What a provider's chat template adds to any request, and to one that offers tools. */
  private static final int TEMPLATE_TOKENS = 128;

  private static final int TOOL_TEMPLATE_TOKENS = 1024;

  private final ObjectNode request;
  private final OutputCaps caps;
  private final List<String> removed;
  private byte[] body;

  private ModelRequest(ObjectNode request, Endpoint endpoint, List<String> removed, byte[] body) {
    this.request = request;
    this.caps = new OutputCaps(request, endpoint);
    this.removed = removed;
    this.body = body;
  }

  /** Empty unless the body is one JSON object without a repeated member. */
  static Optional<ModelRequest> of(byte[] sent, Endpoint endpoint, ModelAccess access) {
    try {
      if (!(Exact.READER.readTree(sent) instanceof ObjectNode request)) {
        return Optional.empty();
      }
      List<String> removed = ProviderTools.remove(request, endpoint, access.webSearch());
      String heldTo = access.model();
      boolean changed = !removed.isEmpty();
      changed |= hold(request, heldTo == null ? request.path("model").stringValue(null) : heldTo);
      changed |= Denials.explainIn(request);
      changed |= endpoint == Endpoint.CHAT && askForUsage(request);
      return Optional.of(
          new ModelRequest(
              request, endpoint, removed, changed ? Json.MAPPER.writeValueAsBytes(request) : sent));
    } catch (JacksonException e) {
      return Optional.empty();
    }
  }

  /** Leaves one model, which is then the one that is priced; or none, for the server's own. */
  private static boolean hold(ObjectNode request, @Nullable String model) {
    // Some servers read member names in any letter case, and routers take a list of models.
    List<String> naming =
        request.propertyNames().stream()
            .filter(name -> name.equalsIgnoreCase("model") || name.equalsIgnoreCase("models"))
            .toList();
    if (model == null
        ? naming.isEmpty()
        : naming.equals(List.of("model")) && model.equals(request.path("model").asString(""))) {
      return false;
    }
    request.remove(naming);
    if (model != null) {
      request.put("model", model);
    }
    return true;
  }

  /** A streamed chat completion reports its usage only when asked. */
  private static boolean askForUsage(ObjectNode request) {
    if (!request.path("stream").asBoolean(false)) {
      return false;
    }
    ObjectNode options =
        request.get("stream_options") instanceof ObjectNode given
            ? given
            : request.putObject("stream_options");
    options.put("include_usage", true);
    return true;
  }

  /** Why it must not go out, if it points to content instead of holding it. */
  Optional<String> refusal() {
    return ProviderContent.in(request)
        .map(content ->
            "A model call was refused, since it asks the provider to fetch %s. Send the content in the call itself."
                .formatted(content));
  }

  /** Which tools were taken out of it. */
  Optional<String> removal() {
    if (removed.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "Removed from a model call, since a bot's tools must run in its sandbox: %s.%s"
            .formatted(
                String.join(", ", removed.stream().limit(MOST_NAMED).toList()),
                removed.stream().anyMatch(type -> type.startsWith("web_search"))
                    ? " `web_search: true` in the team file allows this bot the provider's search."
                    : ""));
  }

  /** No token is shorter than a byte. */
  ModelCall worstCase() {
    return new ModelCall(
        request.path("model").asString(""),
        (long) body.length + (request.has("tools") ? TOOL_TEMPLATE_TOKENS : TEMPLATE_TOKENS),
        caps.cap(),
        caps.answers(),
        Sha256.hex(body));
  }

  Conversation conversation(Endpoint endpoint) {
    return Conversation.of(request, endpoint);
  }

  void capOutput(long cap, URI provider) {
    if (caps.hold(cap, provider)) {
      body = Json.MAPPER.writeValueAsBytes(request);
    }
  }

  byte[] body() {
    return body;
  }
}
