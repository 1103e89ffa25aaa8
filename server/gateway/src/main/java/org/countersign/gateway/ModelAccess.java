package org.countersign.gateway;

import io.netty.handler.codec.http.HttpHeaders;
import java.net.URI;
import org.countersign.core.team.Api;
import org.jspecify.annotations.Nullable;

/**
 * A run's provider.
 *
 * @param key none for a local model that asks for none
 * @param model if set, it replaces whichever model a request names
 * @param webSearch whether the provider's web search may be asked for
 * @param bearer whether the key is sent as a bearer token, whatever the API
 * @param permitted whether the operator permits it to be an internal service
 */
public record ModelAccess(
    Api api,
    URI baseUrl,
    @Nullable String key,
    @Nullable String model,
    boolean webSearch,
    boolean bearer,
    boolean permitted) {
  public ModelAccess {
    key = key == null || key.isBlank() ? null : key.strip();
  }

  /** One that the operator named, with an API key. */
  public ModelAccess(
      Api api, URI baseUrl, @Nullable String key, @Nullable String model, boolean webSearch) {
    this(api, baseUrl, key, model, webSearch, false, true);
  }

  /** With no tool that runs at the provider. */
  public ModelAccess(Api api, URI baseUrl, @Nullable String key, @Nullable String model) {
    this(api, baseUrl, key, model, false);
  }

  HttpHeaders withKey(HttpHeaders headers) {
    if (key == null) {
      return headers;
    }
    return api == Api.ANTHROPIC && !bearer
        ? headers.set("x-api-key", key)
        : headers.set("Authorization", "Bearer " + key);
  }

  @Override
  public String toString() {
    return "ModelAccess[api=%s, host=%s, model=%s]".formatted(api, baseUrl.getHost(), model);
  }
}
