package org.countersign.app.oidc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Clock;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.Sha256;
import org.countersign.core.serving.Form;
import org.countersign.core.serving.OidcSettings;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The provider's endpoints. It is first called when somebody signs in, so it may be down at a
 * start.
 */
final class IdentityProvider {
  /** The ID token is missing only from the answer to a renewal. */
  record Tokens(@Nullable String id, @Nullable String refresh) {}

  private final OidcSettings settings;
  private final ProviderCalls calls;
  private final TokenChecks checks;
  private volatile @Nullable JsonNode description;

  IdentityProvider(OidcSettings settings, Uplink uplink, Clock clock) {
    this.settings = settings;
    calls = new ProviderCalls(uplink);
    checks = new TokenChecks(settings, clock, () -> calls.get(endpoint("jwks_uri")).toString());
  }

  OidcSettings settings() {
    return settings;
  }

  TokenChecks checks() {
    return checks;
  }

  /** Asks the provider each time, so that nobody is sent to one that is down. */
  String signInUrl(String callback, String state, String nonce, String verifier) {
    discover();
    return Form.url(
        endpoint("authorization_endpoint"),
        Map.of(
            "response_type",
            "code",
            "client_id",
            settings.clientId(),
            "redirect_uri",
            callback,
            "scope",
            settings.scopes(),
            "state",
            state,
            "nonce",
            nonce,
            "code_challenge_method",
            "S256",
            "code_challenge",
            Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Sha256.of(verifier.getBytes(US_ASCII)))));
  }

  Optional<Tokens> redeem(String code, String callback, String verifier) {
    return tokens(
        Map.of(
            "grant_type",
            "authorization_code",
            "code",
            code,
            "redirect_uri",
            callback,
            "code_verifier",
            verifier));
  }

  Optional<Tokens> renew(String refreshToken) {
    return tokens(Map.of("grant_type", "refresh_token", "refresh_token", refreshToken));
  }

  /** Empty if the provider has no way to end its own session. */
  Optional<String> signOutUrl(String idToken, String back) {
    return Optional.of(discover().path("end_session_endpoint").asString(""))
        .filter(OidcSettings::isConfidential)
        .map(url ->
            Form.url(
                url,
                Map.of(
                    "id_token_hint",
                    idToken,
                    "client_id",
                    settings.clientId(),
                    "post_logout_redirect_uri",
                    back)));
  }

  /** A provider checks the client's secret before it turns a made-up code down. */
  void probe(String callback) {
    if (calls.get(endpoint("jwks_uri")).path("keys").isEmpty()) {
      throw ProviderCalls.down("it lists no keys");
    }
    var _ = redeem("countersign-doctor", callback, "0".repeat(43));
  }

  private Optional<Tokens> tokens(Map<String, String> form) {
    String pair = Form.encode(settings.clientId()) + ":" + Form.encode(settings.clientSecret());
    return calls
        .post(
            endpoint("token_endpoint"),
            form,
            "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)))
        .map(answer ->
            new Tokens(
                answer.path("id_token").stringValue(null),
                answer.path("refresh_token").stringValue(null)));
  }

  private String endpoint(String name) {
    JsonNode known = description;
    String url = (known == null ? discover() : known).path(name).asString("");
    if (!OidcSettings.isConfidential(url)) {
      throw ProviderCalls.down("it names no https address as " + name);
    }
    return url;
  }

  private JsonNode discover() {
    JsonNode found =
        calls.get(settings.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration");
    if (!found.path("issuer").asString("").equals(settings.issuer())) {
      throw ProviderCalls.down(
          "it calls itself %s, which is not oidc_issuer".formatted(found.path("issuer")));
    }
    description = found;
    return found;
  }
}
