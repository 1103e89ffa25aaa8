package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.EgressDecision.Deny;
import org.countersign.core.egress.Target;
import org.countersign.core.team.Api;
import org.countersign.core.text.Printable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Tries a provider's address and key by the way that a bot's calls take. It posts an empty request,
 * which a provider refuses as invalid only after it has accepted the key, and which costs nothing.
 */
public final class ProviderProbe {
  private static final int PATIENCE_SECONDS = 20;
  private static final int LARGEST_ANSWER = 2 << 20;
  private static final int MOST_MODELS = 500;

  private record Reply(int status, JsonNode body) {}

  private final ModelAccess access;
  private final Target provider;
  private final Dialer dialer;

  private ProviderProbe(ModelAccess access, Dialer dialer) {
    this.access = access;
    this.dialer = dialer;
    provider = Target.ofUrl(access.baseUrl().toString()).orElseThrow();
  }

  /**
   * Returns the models that the provider lists, if it lists any.
   *
   * @throws Refusal if it is out of reach, or does not take the key
   */
  public static List<String> run(Uplink uplink, ModelAccess access) {
    OpenSockets sockets = new OpenSockets();
    // A provider that sends a byte now and then must not hold the caller for longer either.
    CompletableFuture.delayedExecutor(PATIENCE_SECONDS + 5, TimeUnit.SECONDS)
        .execute(sockets::close);
    try {
      return new ProviderProbe(access, new Dialer(sockets, uplink, PATIENCE_SECONDS * 1000)).run();
    } finally {
      sockets.close();
    }
  }

  private List<String> run() {
    Allow route =
        switch (dialer.decideService(provider, access.permitted())) {
          case Allow allow -> allow;
          case Deny deny when deny.cause() == EgressDecision.Cause.UNKNOWN_NAME ->
              throw Refusal.unavailable(
                  "provider-unreachable", deny.reason(), "Check the address.");
          case Deny deny ->
              throw Refusal.refused(
                  "not-permitted", deny.reason(), "Ask the operator, or correct the address.");
        };
    Endpoint endpoint = access.api() == Api.ANTHROPIC ? Endpoint.MESSAGES : Endpoint.RESPONSES;
    try {
      Reply reply = ask(route, HttpMethod.POST, endpoint.at(access.baseUrl(), ""));
      if (reply.status() == 404 && access.api() == Api.OPENAI) {
        reply = ask(route, HttpMethod.POST, Endpoint.CHAT.at(access.baseUrl(), ""));
      }
      judge(reply);
    } catch (IOException e) {
      throw Refusal.unavailable(
          "provider-unreachable",
          "The provider at %s cannot be reached: %s.".formatted(provider, quoted(Dialer.cause(e))),
          "Check the address, and that it is up.");
    }
    return models(route);
  }

  private void judge(Reply reply) {
    int status = reply.status();
    if (reply.body().isObject() && (status / 100 == 2 || status == 400 || status == 422)) {
      return;
    }
    JsonNode message = reply.body().at("/error/message");
    String said =
        "The provider at %s answered %d.".formatted(provider, status)
            + (message.isString() ? " It says: \"%s\".".formatted(quoted(message.asString())) : "");
    if (status == 401 || status == 403) {
      throw Refusal.refused(
          "provider-key-refused",
          said,
          access.key() == null
              ? "Give it a key."
              : "Check the key, and that it is this provider's.");
    }
    if (status == 402 || status == 408 || status == 429 || status >= 500) {
      throw Refusal.unavailable(
          "provider-unavailable", said, "Check the account at the provider, or try again later.");
    }
    throw Refusal.refused(
        "provider-not-an-api",
        said,
        "That is not the answer of a model API. Check the address and the kind of API.");
  }

  private List<String> models(Allow route) {
    try {
      return ask(route, HttpMethod.GET, Endpoint.modelsAt(access.api(), access.baseUrl()))
          .body()
          .path("data")
          .valueStream()
          .map(model -> model.path("id"))
          .filter(JsonNode::isString)
          .map(id -> quoted(id.asString()))
          .limit(MOST_MODELS)
          .toList();
    } catch (IOException e) {
      // No bot needs the list.
      return List.of();
    }
  }

  private Reply ask(Allow route, HttpMethod method, String path) throws IOException {
    byte[] body = (method.equals(HttpMethod.POST) ? "{}" : "").getBytes(UTF_8);
    HttpHeaders headers =
        new DefaultHttpHeaders()
            .set("Host", access.baseUrl().getPort() < 0 ? provider.host() : provider)
            .set("Content-Type", "application/json")
            .set("Content-Length", body.length);
    if (access.api() == Api.ANTHROPIC) {
      headers.set("anthropic-version", "2023-06-01");
    }
    boolean tls = "https".equalsIgnoreCase(access.baseUrl().getScheme());
    try (Origin origin = dialer.request(route, provider, tls, method)) {
      origin.startRequest(path, access.withKey(headers));
      origin.write(body);
      int status = origin.awaitAnswer().status().code();
      ByteArrayOutputStream answer = new ByteArrayOutputStream();
      for (byte[] piece = origin.readBody();
          piece != null && answer.size() < LARGEST_ANSWER;
          piece = origin.readBody()) {
        answer.writeBytes(piece);
      }
      try {
        return new Reply(status, Json.MAPPER.readTree(answer.toByteArray()));
      } catch (JacksonException e) {
        return new Reply(status, Json.MAPPER.missingNode());
      }
    }
  }

  private String quoted(String text) {
    return Printable.line(Printable.clip(new KeyMask(access.key()).in(text), 300));
  }
}
