package org.countersign.gateway;

import java.net.URI;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.team.Api;

/** The paths of a provider that a bot may call. The key could also reach files and accounts. */
enum Endpoint {
  MESSAGES(Api.ANTHROPIC, "/messages"),
  COUNT_TOKENS(Api.ANTHROPIC, "/messages/count_tokens"),
  RESPONSES(Api.OPENAI, "/responses"),
  CHAT(Api.OPENAI, "/chat/completions");

  private static final String VERSION = "/v1";
  private static final String BETA = "beta=true";
  private static final Pattern ENDS_IN_V1 = Pattern.compile(".*/v1");

  /** OpenAI's imitators have versions of their own, as in /api/v4 and /v1beta/openai. */
  private static final Pattern HOLDS_VERSION = Pattern.compile(".*/v[0-9][a-z0-9]*(/openai)?");

  private final Api api;
  private final String path;

  Endpoint(Api api, String path) {
    this.api = api;
    this.path = path;
  }

  /** Matches the whole path as it was sent, so no spelling of another path gets through. */
  static Optional<Endpoint> of(Api api, String pathAndQuery) {
    String asked = pathAndQuery.replaceFirst("(?s)\\?.*", "");
    return of(api)
        .filter(endpoint -> asked.equals(VERSION + endpoint.path) || asked.equals(endpoint.path))
        .findFirst();
  }

  static String listed(Api api) {
    return of(api)
        .map(endpoint -> "POST " + VERSION + endpoint.path)
        .collect(Collectors.joining(" and "));
  }

  private static Stream<Endpoint> of(Api api) {
    return Arrays.stream(values()).filter(endpoint -> endpoint.api == api);
  }

  /** The path and query at the provider. Of the bot's query, only {@code beta=true} is kept. */
  String at(URI baseUrl, String asked) {
    return at(api, baseUrl, path, asked);
  }

  /** Where the provider lists its models. The server may ask that, and a bot may not. */
  static String modelsAt(Api api, URI baseUrl) {
    return at(api, baseUrl, "/models", "");
  }

  private static String at(Api api, URI baseUrl, String path, String asked) {
    String prefix = baseUrl.getRawPath().replaceFirst("/+\\z", "");
    Pattern versioned = api == Api.OPENAI ? HOLDS_VERSION : ENDS_IN_V1;
    String query =
        Stream.concat(
                Stream.ofNullable(baseUrl.getRawQuery()),
                asked.endsWith("?" + BETA) ? Stream.of(BETA) : Stream.empty())
            .collect(Collectors.joining("&"));
    return prefix
        + (versioned.matcher(prefix).matches() ? "" : VERSION)
        + path
        + (query.isEmpty() ? "" : "?" + query);
  }
}
