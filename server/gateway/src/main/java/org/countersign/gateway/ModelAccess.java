package org.countersign.gateway;

import java.net.URI;
import org.countersign.core.team.Api;
import org.jspecify.annotations.Nullable;

/**
 * A run's provider.
 *
 * @param key none for a local model that asks for none
 * @param model if set, it replaces whichever model a request names
 */
public record ModelAccess(Api api, URI baseUrl, @Nullable String key, @Nullable String model) {
  public ModelAccess {
    key = key == null || key.isBlank() ? null : key.strip();
  }

  @Override
  public String toString() {
    return "ModelAccess[api=%s, host=%s, model=%s]".formatted(api, baseUrl.getHost(), model);
  }
}
