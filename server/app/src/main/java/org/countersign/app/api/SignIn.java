package org.countersign.app.api;

import jakarta.inject.Inject;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.Optional;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.oidc.Oidc;
import org.countersign.app.people.ApiTokens;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.people.RateLimits;
import org.countersign.core.Refusal;
import org.countersign.core.serving.OidcSettings;
import org.jspecify.annotations.Nullable;

/** Demands a bearer token before a route is even looked for, so that none can be left open. */
@Service
@PreMatching
public final class SignIn implements ContainerRequestFilter {
  private static final String SCHEME = "Bearer ";

  private final Credentials credentials;
  private final ApiTokens tokens;
  private final Oidc oidc;
  private final RateLimits limits;

  @Inject
  SignIn(Credentials credentials, ApiTokens tokens, Oidc oidc, RateLimits limits) {
    this.oidc = oidc;
    this.limits = limits;
    this.tokens = tokens;
    this.credentials = credentials;
  }

  @Override
  public void filter(ContainerRequestContext request) {
    if (request.getUriInfo().getPath(false).equals(OpenApi.PATH)) {
      return;
    }
    String authorization = request.getHeaderString(HttpHeaders.AUTHORIZATION);
    String organisation = request.getHeaderString(OidcSettings.ORGANISATION_HEADER);
    Supplier<Caller> holder = () -> require(authorization, organisation);
    Caller caller = holder.get();
    limits.admit(caller);
    request.setSecurityContext(
        new SignedIn(caller, holder, request.getSecurityContext().isSecure()));
  }

  private Caller require(@Nullable String authorization, @Nullable String organisation) {
    return Optional.ofNullable(authorization)
        .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
        .flatMap(header -> holderOf(header.substring(SCHEME.length()).strip(), organisation))
        .orElseThrow(() ->
            new Refusal(
                Refusal.Kind.NOT_SIGNED_IN,
                "not-signed-in",
                "The request has no valid token.",
                "Send `Authorization: Bearer TOKEN`, with a token from the console's page Tokens, or from the file `token` in the server's home."));
  }

  private Optional<Caller> holderOf(String token, @Nullable String organisation) {
    // The server's own tokens have no dot.
    if (oidc.isOn() && token.contains(".")) {
      return Optional.of(oidc.holderOf(token, organisation));
    }
    return credentials.holderOf(token).or(() -> tokens.holderOf(token));
  }

  static boolean isSignedIn(SecurityContext context) {
    return context.getUserPrincipal() instanceof SignedIn;
  }

  static Caller caller(SecurityContext context) {
    return ((SignedIn) context.getUserPrincipal()).caller();
  }

  /** Judges the token anew each time, for an answer that goes on. */
  static Supplier<Caller> holder(SecurityContext context) {
    return ((SignedIn) context.getUserPrincipal()).holder();
  }

  private record SignedIn(Caller caller, Supplier<Caller> holder, boolean isSecure)
      implements SecurityContext, Principal {
    @Override
    public Principal getUserPrincipal() {
      return this;
    }

    @Override
    public String getName() {
      return caller.actor();
    }

    /** Roles belong to teams, and the services ask the authority about them. */
    @Override
    public boolean isUserInRole(String role) {
      return false;
    }

    @Override
    public String getAuthenticationScheme() {
      return SCHEME.strip();
    }
  }
}
