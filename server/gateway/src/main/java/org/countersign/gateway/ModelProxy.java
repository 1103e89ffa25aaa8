package org.countersign.gateway;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.EgressDecision.Deny;
import org.countersign.core.egress.Target;
import org.countersign.core.outage.Trouble;
import org.jspecify.annotations.Nullable;

/** Takes a run's model calls to its provider, and adds the key on the way. */
final class ModelProxy {
  static final int LARGEST_REQUEST = 32 << 20;

  private static final int MOST_ANSWERS = 128;

  /** Bodies are read whole, so this bounds the memory that one run can take. */
  private static final int BODIES_AT_ONCE = 2;

  /** No other header passes: some choose the account, or where a router sends the key. */
  private static final Pattern PASSED_HEADERS =
      Pattern.compile(
          "(?i)accept|user-agent|anthropic-(version|beta)|openai-beta|x-app|x-stainless-.*"
              + "|x-claude-code-session-id|session-id|thread-id");

  private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]+");

  private final ModelAccess access;
  private final Dialer dialer;
  private final RunEvents events;

  private final HeldAnswers held;

  private final ApiErrors errors;
  private final Semaphore bodies = new Semaphore(BODIES_AT_ONCE, true);

  ModelProxy(ModelAccess access, Dialer dialer, RunEvents events, Guard guard) {
    this.access = access;
    this.dialer = dialer;
    this.events = events;
    held = new HeldAnswers(guard, events);
    errors = new ApiErrors(access.api());
  }

  void call(Client client, HttpRequest request, String path) throws IOException, Declined {
    Endpoint endpoint =
        Endpoint.of(access.api(), path)
            .filter(_ -> request.method().equals(HttpMethod.POST))
            .orElseThrow(() ->
                errors.refused(403, "A bot may call only " + Endpoint.listed(access.api()) + "."));
    send(client, request, endpoint, path).relayTo(client);
  }

  /** The run is over, so its held calls can no longer run. */
  void dropHeldAnswers() {
    held.close();
  }

  private Delivery send(Client client, HttpRequest head, Endpoint endpoint, String path)
      throws IOException, Declined {
    bodies.acquireUninterruptibly();
    try {
      ModelRequest request =
          ModelRequest.of(readBody(client, head), endpoint, access)
              .orElseThrow(() ->
                  errors.refused(
                      400, "The body must be one JSON object, with no member repeated."));
      screen(request);
      Conversation asked = request.conversation(endpoint);
      Delivery kept = held.repeatedBy(asked).orElse(null);
      if (kept != null) {
        return kept;
      }
      Target provider = provider();
      HttpHeaders headers = headers(head, provider);
      Bill bill = endpoint == Endpoint.COUNT_TOKENS ? Bill.free() : admit(request, endpoint);
      Origin origin;
      try {
        origin = connect(provider);
      } catch (Declined | RuntimeException e) {
        bill.cancel();
        throw e;
      }
      origin.startRequest(
          endpoint.at(access.baseUrl(), path),
          headers.set("Content-Length", request.body().length));
      origin.write(request.body());
      return new ModelAnswer(
          origin, provider, access, bill, events, new GuardedRelay(held, endpoint, asked));
    } finally {
      bodies.release();
    }
  }

  private void screen(ModelRequest request) throws Declined {
    String refusal = request.refusal().orElse(null);
    if (refusal != null) {
      events.withheld(refusal);
      throw errors.refused(400, refusal);
    }
    request.removal().ifPresent(events::withheld);
  }

  private Bill admit(ModelRequest request, Endpoint endpoint) throws Declined {
    ModelCall call = request.worstCase();
    if (call.answers() > MOST_ANSWERS) {
      throw errors.refused(
          400, "A model call may ask for %d answers at most.".formatted(MOST_ANSWERS));
    }
    return switch (events.admit(call)) {
      case Admission.Refused(var reason) -> throw errors.stop(endpoint, reason);
      case Admission.Reserved(var held, var settlement) -> {
        if (held != null) {
          request.capOutput(held, access.baseUrl());
        }
        Long cap = held == null ? call.outputCap() : held;
        yield new Bill(call.input(), cap == null ? 0 : cap * call.answers(), settlement);
      }
    };
  }

  private byte[] readBody(Client client, HttpRequest head) throws IOException, Declined {
    requireWithinLimit(Origin.statedLength(head));
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (byte[] piece = client.readBody(); piece != null; piece = client.readBody()) {
      requireWithinLimit((long) body.size() + piece.length);
      body.writeBytes(piece);
    }
    return body.toByteArray();
  }

  private void requireWithinLimit(long bytes) throws Declined {
    if (bytes > LARGEST_REQUEST) {
      throw errors.refused(
          413, "A model call may have at most %d MiB.".formatted(LARGEST_REQUEST >> 20));
    }
  }

  private HttpHeaders headers(HttpRequest request, Target provider) throws Declined {
    HttpHeaders headers = new DefaultHttpHeaders();
    headers.set("Host", access.baseUrl().getPort() < 0 ? provider.host() : provider);
    for (Map.Entry<String, String> header : request.headers()) {
      if (PASSED_HEADERS.matcher(header.getKey()).matches()) {
        headers.add(header.getKey(), header.getValue());
      }
    }
    headers.set("Content-Type", "application/json");
    String key = access.key();
    if (key == null) {
      return headers;
    }
    if (!HEADER_VALUE.matcher(key).matches()) {
      throw errors.misconfigured(
          "The provider's key holds a line break or a character outside ASCII. Set it again.");
    }
    return access.withKey(headers);
  }

  private Target provider() throws Declined {
    return Target.ofUrl(access.baseUrl().toString())
        .orElseThrow(
            () -> errors.misconfigured("The provider's base_url is not an http or https URL."));
  }

  private Origin connect(Target provider) throws Declined {
    boolean tls = "https".equalsIgnoreCase(access.baseUrl().getScheme());
    try {
      return switch (dialer.decideService(provider, access.permitted())) {
        case Allow allow -> dialer.request(allow, provider, tls, HttpMethod.POST);
        case Deny deny ->
            throw unreachable(
                "The provider cannot be reached. " + deny.reason(),
                deny.cause() == EgressDecision.Cause.UNKNOWN_NAME);
      };
    } catch (IOException e) {
      throw unreachable(
          "The provider at %s cannot be reached: %s. Check its base_url, and that it is up."
              .formatted(provider, Dialer.cause(e)),
          !isUntrusted(e));
    }
  }

  /** A refused address or certificate is a fault of the settings, which no waiting mends. */
  private Declined unreachable(String reason, boolean mayPass) {
    events.answered(mayPass ? Trouble.unavailable(reason) : null);
    return errors.outage(reason);
  }

  private static boolean isUntrusted(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof CertificateException || isUntrusted(failure.getCause()));
  }
}
