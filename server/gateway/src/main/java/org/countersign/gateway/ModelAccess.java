package org.countersign.gateway;

import java.net.URI;
import org.countersign.core.team.Api;
import org.jspecify.annotations.Nullable;

/**
 * A run's provider.
 *
 * @param key none for a local model that asks for none
 * @param model if set, it replaces whichever model a request names
 * @param webSearch whether the provider's web search may be asked for
 */
public record ModelAccess(
    Api api, URI baseUrl, @Nullable String key, @Nullable String model, boolean webSearch) {
  public ModelAccess {
    key = key == null || key.isBlank() ? null : key.strip();
  }

  /** With no tool that runs at the provider. */
  public ModelAccess(Api api, URI baseUrl, @Nullable String key, @Nullable String model) {
    this(api, baseUrl, key, model, false);
  }

  @Override
  public String toString() {
    return "ModelAccess[api=%s, host=%s, model=%s]".formatted(api, baseUrl.getHost(), model);
  }
}
