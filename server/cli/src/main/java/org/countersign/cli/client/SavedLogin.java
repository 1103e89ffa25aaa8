package org.countersign.cli.client;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What {@code login} keeps for one server, in a file that only the user can read. */
public record SavedLogin(
    String clientId,
    String tokenEndpoint,
    @Nullable String revocationEndpoint,
    @Nullable String organisation,
    String accessToken,
    @Nullable String refreshToken,
    Instant renewAt) {

  /** With the tokens of the provider's answer. */
  public SavedLogin with(JsonNode answer) {
    String access = answer.path("access_token").asString("");
    if (!access.matches("[!-~]+")) {
      throw PlainCalls.odd(tokenEndpoint);
    }
    Duration life = Duration.ofSeconds(answer.path("expires_in").asInt(60));
    return new SavedLogin(
        clientId,
        tokenEndpoint,
        revocationEndpoint,
        organisation,
        access,
        answer.path("refresh_token").stringValue(refreshToken),
        Instant.now().plus(life.multipliedBy(3).dividedBy(4)));
  }

  @Override
  public String toString() {
    return tokenEndpoint;
  }
}
