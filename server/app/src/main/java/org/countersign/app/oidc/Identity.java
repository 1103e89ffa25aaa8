package org.countersign.app.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.jspecify.annotations.Nullable;

/**
 * What a checked token says of somebody. They are issuer plus subject; the name is only to show.
 *
 * @param groupsLeftOut whether the provider said that there are groups which the token lacks
 * @param client the client that the token was issued to, if it says
 */
record Identity(
    String issuer,
    String subject,
    String name,
    List<String> groups,
    boolean groupsLeftOut,
    @Nullable String client,
    Instant issuedAt,
    Instant expiresAt) {
  byte[] hash() {
    return Sha256.of(Json.write(List.of(issuer, subject)).getBytes(UTF_8));
  }
}
