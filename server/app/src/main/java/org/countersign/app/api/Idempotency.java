package org.countersign.app.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.HexFormat;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.api.IdempotencyKeys.Answer;
import org.countersign.app.api.IdempotencyKeys.Use;
import org.countersign.app.people.Caller;
import org.countersign.app.people.TokenLimits;
import org.countersign.core.Json;
import org.countersign.core.Sha256;

/** Answers a repeated request as it answered the first. It comes after the token's scopes. */
@Service
@Priority(Priorities.USER + 1)
public final class Idempotency implements ContainerRequestFilter, ContainerResponseFilter {
  static final String HEADER = "Idempotency-Key";
  private static final String USE = Idempotency.class.getName();

  private final IdempotencyKeys keys;

  @Inject
  Idempotency(IdempotencyKeys keys) {
    this.keys = keys;
  }

  @Override
  public void filter(ContainerRequestContext request) throws IOException {
    String key = request.getHeaderString(HEADER);
    if (key == null
        || request.getMethod().equals(HttpMethod.GET)
        || !SignIn.isSignedIn(request.getSecurityContext())) {
      return;
    }
    byte[] body = JsonBodies.bytes(request.getEntityStream());
    request.setEntityStream(new ByteArrayInputStream(body));
    Caller caller = SignIn.caller(request.getSecurityContext());
    Use use = new Use(caller, key, digest(request, caller, body));
    keys.claim(use)
        .ifPresentOrElse(
            first ->
                request.abortWith(
                    Response.status(first.status())
                        .header("Idempotent-Replayed", "true")
                        .type(first.type().isEmpty() ? null : first.type())
                        .entity(first.body().isEmpty() ? null : first.body().getBytes(UTF_8))
                        .build()),
            () -> request.setProperty(USE, use));
  }

  @Override
  public void filter(ContainerRequestContext request, ContainerResponseContext response) {
    if (request.getProperty(USE) instanceof Use use) {
      request.removeProperty(USE);
      String body =
          switch (response.getEntity()) {
            case null -> "";
            case byte[] bytes -> new String(bytes, UTF_8);
            case Object value -> Json.write(value);
          };
      keys.settle(
          use,
          new Answer(response.getStatus(), Objects.toString(response.getMediaType(), ""), body));
    }
  }

  /** With a token's team, so that a narrower token is not handed what a wider one was told. */
  private static String digest(ContainerRequestContext request, Caller caller, byte[] body) {
    URI uri = request.getUriInfo().getRequestUri();
    TokenLimits limits = caller.limits();
    byte[] head =
        String.join(
                "\n",
                request.getMethod(),
                uri.getRawPath(),
                uri.getRawQuery(),
                String.valueOf(limits == null ? null : limits.team()),
                "")
            .getBytes(UTF_8);
    return HexFormat.of().formatHex(Sha256.of(head, body));
  }
}
