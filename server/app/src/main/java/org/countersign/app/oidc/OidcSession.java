package org.countersign.app.oidc;

import java.io.Serializable;
import java.time.Instant;
import org.countersign.app.people.Caller;
import org.jspecify.annotations.Nullable;

/**
 * What a console session keeps of its sign-in, in the server's memory alone.
 *
 * @param renewAt when the provider is next asked whether it still holds
 * @param expiresAt when it ends unless the provider has said so
 */
public record OidcSession(
    Caller caller,
    String organisation,
    String idToken,
    @Nullable String refreshToken,
    Instant renewAt,
    Instant expiresAt)
    implements Serializable {
  @Override
  public String toString() {
    return caller.actor();
  }
}
