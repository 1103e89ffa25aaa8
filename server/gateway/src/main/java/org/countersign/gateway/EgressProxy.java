package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.EgressDecision.Cause;
import org.countersign.core.egress.EgressDecision.Deny;
import org.countersign.core.egress.EgressRules;
import org.countersign.core.egress.Target;

/** Takes a run's tunnels and plain HTTP requests to the hosts on its list. */
final class EgressProxy {
  private static final Pattern HTTP_URL = Pattern.compile("(?is)http://([^/?#]+)([/?][^#]*)?");

  private final EgressRules rules;
  private final Dialer dialer;
  private final Traffic traffic;
  private final RunEvents events;

  EgressProxy(EgressRules rules, Dialer dialer, Traffic traffic, RunEvents events) {
    this.rules = rules;
    this.dialer = dialer;
    this.traffic = traffic;
    this.events = events;
  }

  void tunnel(Client client, String authority) throws IOException, Declined {
    Target target = require(Target.parse(authority, 443));
    try (Connection origin = dial(target, dialer::tunnel)) {
      client.tunnelTo(new Tunnel(traffic.counted(origin, target), target, events));
    }
  }

  void forward(Client client, HttpRequest request) throws IOException, Declined {
    Matcher url = HTTP_URL.matcher(request.uri());
    if (!url.matches()) {
      throw new Declined(403, "The gateway forwards http:// URLs. For all else, use CONNECT.");
    }
    Target target = require(Target.ofUrl(request.uri()));
    try (Origin origin = dial(target, allow -> startPlain(allow, target, request.method()))) {
      origin.startRequest(path(url), headers(request, target));
      for (byte[] piece = client.readBody(); piece != null; piece = client.readBody()) {
        origin.write(piece);
      }
      relayAnswer(origin, client, target);
    }
  }

  private Origin startPlain(Allow allow, Target target, HttpMethod method)
      throws IOException, Declined {
    if (allow.isProxied() && method.name().equalsIgnoreCase("TRACE")) {
      throw new Declined(403, "TRACE is not sent to the proxy: the answer repeats the request.");
    }
    return dialer.plainRequest(allow, target, method, origin -> traffic.counted(origin, target));
  }

  private void relayAnswer(Origin origin, Client client, Target target) throws Declined {
    try {
      HttpResponse answer = origin.awaitAnswer();
      client.startAnswer(
          answer.status().code(),
          HopHeaders.without(answer.headers()),
          Origin.statedLength(answer));
      for (byte[] piece = origin.readBody(); piece != null; piece = origin.readBody()) {
        client.write(piece);
      }
      client.endAnswer();
    } catch (IOException e) {
      throw traffic.isOverLimit() ? new Declined(403, traffic.refusal()) : unreachable(target, e);
    }
  }

  private static String path(Matcher url) {
    String path = url.group(2) == null ? "" : url.group(2);
    // The codec reads a request line as Latin-1 and writes it as UTF-8.
    return (path.startsWith("/") ? "" : "/") + new String(path.getBytes(ISO_8859_1), UTF_8);
  }

  private static HttpHeaders headers(HttpRequest request, Target target) {
    HttpHeaders headers = HopHeaders.without(request.headers());
    // Another Host would reach another site on the same server.
    headers.set("Host", target.port() == 80 ? target.host().text() : target.toString());
    if (HttpUtil.isTransferEncodingChunked(request)) {
      headers.set("Transfer-Encoding", "chunked");
    } else if (HttpUtil.isContentLengthSet(request)) {
      headers.set("Content-Length", Origin.statedLength(request));
    }
    return headers;
  }

  private interface Dial<T> {
    T as(Allow allow) throws IOException, Declined;
  }

  private <T> T dial(Target target, Dial<T> dial) throws Declined {
    if (traffic.isOverLimit()) {
      events.decided(target.toString(), false, traffic.refusal());
      throw new Declined(403, traffic.refusal());
    }
    EgressDecision decision = dialer.decide(rules, target);
    events.decided(target.toString(), decision instanceof Allow, decision.reason());
    try {
      return switch (decision) {
        case Allow allow -> dial.as(allow);
        case Deny deny ->
            throw new Declined(deny.cause() == Cause.UNKNOWN_NAME ? 502 : 403, deny.reason());
      };
    } catch (IOException e) {
      throw unreachable(target, e);
    }
  }

  private static Target require(Optional<Target> target) throws Declined {
    return target.orElseThrow(() -> new Declined(403, "The request names no valid host and port."));
  }

  private static Declined unreachable(Target target, IOException failure) {
    return new Declined(
        502, "%s is allowed, but cannot be reached: %s.".formatted(target, Dialer.cause(failure)));
  }
}
