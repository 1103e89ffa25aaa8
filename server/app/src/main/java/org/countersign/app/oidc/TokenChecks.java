package org.countersign.app.oidc;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import java.text.ParseException;
import java.time.Clock;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Checks a token's signature, issuer, audience and time. Keys come from the provider alone. */
final class TokenChecks {
  private static final int CLOCK_SKEW_SECONDS = 5;
  private static final long KEYS_PAUSE_MILLIS = 2000;

  private final OidcSettings settings;
  private final Clock clock;
  private final JWKSource<SecurityContext> keys;
  private volatile @Nullable Refusal outage;

  TokenChecks(OidcSettings settings, Clock clock, Supplier<String> keySet) {
    this.settings = settings;
    this.clock = clock;
    // A token that names an unknown key has them fetched again, but only so often.
    keys =
        JWKSourceBuilder.<SecurityContext>create(new Keys(keySet))
            .rateLimited(KEYS_PAUSE_MILLIS)
            .refreshAheadCache(false)
            .build();
  }

  /** A token for the API. */
  Identity access(String token) {
    return identity(checked(token, settings.audience()));
  }

  /** A token for the console. One that renews a session has no nonce to match. */
  Identity id(String token, @Nullable String nonce) {
    JWTClaimsSet claims = checked(token, settings.clientId());
    Identity identity = identity(claims);
    if (nonce != null && !nonce.equals(claims.getClaim("nonce"))) {
      throw refused("it belongs to another sign-in");
    }
    if (identity.client() != null && !identity.client().equals(settings.clientId())) {
      throw refused("it was issued to another client");
    }
    return identity;
  }

  private JWTClaimsSet checked(String token, String audience) {
    Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
    algorithms.addAll(List.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512));
    DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
    processor.setJWSKeySelector(new JWSVerificationKeySelector<>(algorithms, keys));
    processor.setJWTClaimsSetVerifier(new Claims(audience));
    try {
      return processor.process(token, null);
    } catch (KeySourceException e) {
      Refusal down = outage;
      throw down != null ? down : refused("the provider has no such key");
    } catch (ParseException | BadJOSEException | JOSEException e) {
      throw refused(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      // The parser lets some malformed headers through as unchecked exceptions.
      throw refused("it is malformed");
    }
  }

  private Identity identity(JWTClaimsSet claims) {
    if (claims.getSubject() == null
        || claims.getSubject().isBlank()
        || claims.getIssueTime() == null
        || claims.getExpirationTime() == null) {
      throw refused("it lacks its subject or its times");
    }
    Object groups = claims.getClaim(settings.groupsClaim());
    Stream<?> names =
        groups instanceof List<?> several ? several.stream() : Stream.ofNullable(groups);
    boolean elsewhere =
        Boolean.TRUE.equals(claims.getClaim("hasgroups"))
            || (claims.getClaim("_claim_names") instanceof Map<?, ?> sources
                && sources.containsKey(settings.groupsClaim()));
    return new Identity(
        settings.issuer(),
        claims.getSubject(),
        text(claims, "name", "preferred_username").orElse(""),
        names.filter(String.class::isInstance).map(String.class::cast).toList(),
        groups == null && elsewhere,
        text(claims, "azp", "client_id", "cid", "appid").orElse(null),
        claims.getIssueTime().toInstant(),
        claims.getExpirationTime().toInstant());
  }

  private static Optional<String> text(JWTClaimsSet claims, String... names) {
    return Stream.of(names)
        .map(claims::getClaim)
        .filter(String.class::isInstance)
        .map(String.class::cast)
        .findFirst();
  }

  private static Refusal refused(String cause) {
    return new Refusal(
        Refusal.Kind.NOT_SIGNED_IN,
        "not-signed-in",
        "The identity provider's token is not accepted (%s)."
            .formatted(Printable.line(Printable.clip(cause, 200))),
        "Sign in again.");
  }

  private final class Claims extends DefaultJWTClaimsVerifier<SecurityContext> {
    Claims(String audience) {
      super(
          audience,
          new JWTClaimsSet.Builder().issuer(settings.issuer()).build(),
          Set.of("sub", "iat", "exp"));
      setMaxClockSkew(CLOCK_SKEW_SECONDS);
    }

    @Override
    protected Date currentTime() {
      return Date.from(clock.instant());
    }
  }

  private final class Keys implements JWKSetSource<SecurityContext> {
    private final Supplier<String> keySet;

    Keys(Supplier<String> keySet) {
      this.keySet = keySet;
    }

    @Override
    public JWKSet getJWKSet(JWKSetCacheRefreshEvaluator refresh, long now, SecurityContext context)
        throws KeySourceException {
      try {
        JWKSet fetched = JWKSet.parse(keySet.get());
        outage = null;
        return fetched;
      } catch (Refusal | ParseException e) {
        outage =
            e instanceof Refusal down ? down : ProviderCalls.down("its keys cannot be read: " + e);
        throw new KeySourceException(e);
      }
    }

    @Override
    public void close() {}
  }
}
