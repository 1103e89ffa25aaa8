package org.countersign.app.oidc;

import jakarta.inject.Inject;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.people.TokenLimits;
import org.countersign.core.Refusal;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.serving.ServerSettings;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;

/** Signs people in at the identity provider, if {@code server.conf} names one. */
@Service
public final class Oidc {
  private static final Duration RENEWAL = Duration.ofMinutes(1);
  private static final Duration RETRY = Duration.ofSeconds(15);

  /** A sign-in that has begun. The browser keeps it until the provider sends it back. */
  public record Attempt(String state, String nonce, String verifier) {}

  /** What the command line needs to know. None of it is secret. */
  public record Description(String issuer, String clientId, String scopes) {}

  /** {@code session} is null while somebody who is in several organisations has chosen none. */
  public record Outcome(@Nullable OidcSession session, List<String> organisations) {}

  private final SecureRandom random = new SecureRandom();
  private final @Nullable IdentityProvider provider;
  private final String publicUrl;
  private final Identities identities;
  private final Clock clock;

  @Inject
  Oidc(ServerSettings settings, Uplink uplink, Identities identities, Clock clock) {
    OidcSettings oidc = settings.oidc();
    this.provider = oidc == null ? null : new IdentityProvider(oidc, uplink, clock);
    this.publicUrl = String.valueOf(settings.publicUrl());
    this.identities = identities;
    this.clock = clock;
  }

  public boolean isOn() {
    return provider != null;
  }

  public Description describe() {
    OidcSettings settings = provider().settings();
    return new Description(settings.issuer(), settings.cliClientId(), settings.scopes());
  }

  public Attempt begin() {
    return new Attempt(secret(), secret(), secret());
  }

  public String signInUrl(Attempt attempt) {
    return provider()
        .signInUrl(
            publicUrl + OidcSettings.CALLBACK_PATH,
            attempt.state(),
            attempt.nonce(),
            attempt.verifier());
  }

  /** Trades the code with which the provider has sent the browser back. */
  public Outcome finish(Attempt attempt, String code, @Nullable String organisation) {
    IdentityProvider.Tokens tokens =
        provider()
            .redeem(code, publicUrl + OidcSettings.CALLBACK_PATH, attempt.verifier())
            .orElseThrow(Oidc::ended);
    String idToken = Objects.requireNonNullElse(tokens.id(), "");
    Identity identity = provider().checks().id(idToken, attempt.nonce());
    Map<String, Caller> places = identities.follow(provider().settings(), identity);
    List<String> names = List.copyOf(places.keySet());
    if (organisation == null && names.size() > 1) {
      return new Outcome(null, names);
    }
    String chosen = choose(places, organisation);
    Caller caller = Objects.requireNonNull(places.get(chosen));
    return new Outcome(
        session(caller, chosen, idToken, tokens.refresh(), identity.expiresAt()), names);
  }

  /**
   * The session as it is to be kept, with the person's groups of now. Refuses one that has ended.
   */
  public OidcSession renewed(OidcSession session) {
    Instant now = clock.instant();
    if (now.isBefore(session.renewAt())) {
      return session;
    }
    try {
      return renew(session);
    } catch (Refusal refusal) {
      if (!refusal.code().equals(ProviderCalls.DOWN) || !now.isBefore(session.expiresAt())) {
        throw refusal;
      }
      return new OidcSession(
          session.caller(),
          session.organisation(),
          session.idToken(),
          session.refreshToken(),
          earlier(now.plus(RETRY), session.expiresAt()),
          session.expiresAt());
    }
  }

  /** Where the browser ends the provider's session too. Empty if it cannot. */
  public Optional<String> signOutUrl(OidcSession session) {
    try {
      return provider().signOutUrl(session.idToken(), publicUrl + OidcSettings.SIGNED_OUT_PATH);
    } catch (Refusal down) {
      return Optional.empty();
    }
  }

  /** Whom a bearer token stands for. That of any client but the command line is a service's. */
  public Caller holderOf(String token, @Nullable String organisation) {
    OidcSettings settings = provider().settings();
    Identity identity = provider().checks().access(token);
    boolean personal = settings.cliClientId().equals(identity.client());
    Map<String, Caller> places =
        personal ? identities.follow(settings, identity) : identities.find(settings, identity);
    Caller caller = Objects.requireNonNull(places.get(choose(places, organisation)));
    return personal
        ? caller
        : new Caller(
            caller.organisation(),
            caller.person(),
            new TokenLimits(Set.of(Scope.READ, Scope.WORK), true, null));
  }

  private OidcSession renew(OidcSession old) {
    IdentityProvider.Tokens tokens =
        Optional.ofNullable(old.refreshToken()).flatMap(provider()::renew).orElseThrow(Oidc::ended);
    String refresh = tokens.refresh() == null ? old.refreshToken() : tokens.refresh();
    String idToken = tokens.id();
    if (idToken == null) {
      // Without it the groups are unknown, so the session is not made longer.
      if (!clock.instant().isBefore(old.expiresAt())) {
        throw ended();
      }
      return session(old.caller(), old.organisation(), old.idToken(), refresh, old.expiresAt());
    }
    Identity identity = provider().checks().id(idToken, null);
    if (!old.caller()
        .equals(identities.follow(provider().settings(), identity).get(old.organisation()))) {
      throw ended();
    }
    return session(old.caller(), old.organisation(), idToken, refresh, identity.expiresAt());
  }

  private OidcSession session(
      Caller caller,
      String organisation,
      String idToken,
      @Nullable String refresh,
      Instant expiry) {
    Instant renewal = refresh == null ? expiry : earlier(clock.instant().plus(RENEWAL), expiry);
    return new OidcSession(caller, organisation, idToken, refresh, renewal, expiry);
  }

  private static String choose(Map<String, Caller> places, @Nullable String wanted) {
    if (wanted == null && places.size() > 1) {
      throw Refusal.badInput(
          "organisation-needed",
          "You are in several organisations: %s.".formatted(String.join(", ", places.keySet())),
          "Name one with `countersign login --organisation`, or in the header %s."
              .formatted(OidcSettings.ORGANISATION_HEADER));
    }
    return places.keySet().stream()
        .filter(name -> wanted == null || name.equalsIgnoreCase(wanted.strip()))
        .findFirst()
        .orElseThrow(() ->
            new Refusal(
                Refusal.Kind.FORBIDDEN,
                "no-organisation",
                wanted == null
                    ? "None of your groups lets you into an organisation here, or you are disabled in it."
                    : "None of your groups lets you into an organisation of that name, or you are disabled in it.",
                "Ask whoever manages the groups at the identity provider."));
  }

  private IdentityProvider provider() {
    if (provider == null) {
      throw Refusal.notFound(
          "oidc-off",
          "This server has no identity provider.",
          "Sign in with a link, or use an API token.");
    }
    return provider;
  }

  private String secret() {
    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static Instant earlier(Instant one, Instant other) {
    return one.isBefore(other) ? one : other;
  }

  private static Refusal ended() {
    return new Refusal(
        Refusal.Kind.NOT_SIGNED_IN,
        "not-signed-in",
        "The sign-in has expired, or was ended.",
        "Sign in again.");
  }
}
