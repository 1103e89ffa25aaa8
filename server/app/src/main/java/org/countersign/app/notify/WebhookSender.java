package org.countersign.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.countersign.core.egress.EgressDecision.Allow;
import org.countersign.core.egress.Permits;
import org.countersign.core.egress.Target;
import org.countersign.gateway.ProxiedRequests;
import org.countersign.gateway.Uplink;

/** Posts one event, signed as the Standard Webhooks specification says. It follows no redirect. */
record WebhookSender(Uplink uplink, Clock clock) {
  static final String SECRET_PREFIX = "whsec_";

  /** A webhook's whole URL, and what it is signed with. */
  record Receiver(String url, String secret) {}

  void send(Receiver to, Permits permits, Notice notice) throws Undelivered {
    Target target = Target.ofUrl(to.url()).orElseThrow();
    Allow route = Routes.allowed(uplink.decide(target, permits.covers(target)), target);
    if (to.url().startsWith("http:") && !permits.covers(target)) {
      throw new Undelivered(Webhooks.unencrypted(target).getMessage());
    }
    String event = notice.event();
    byte[] body = event.getBytes(UTF_8);
    long now = clock.instant().getEpochSecond();
    ProxiedRequests requests = uplink.requests();
    int status;
    try (var _ = new Deadline(requests::close)) {
      HttpURLConnection request = requests.open(URI.create(to.url()).toURL(), target, route);
      request.setRequestMethod("POST");
      request.setReadTimeout(Deadline.SILENCE_MILLIS);
      request.setDoOutput(true);
      request.setFixedLengthStreamingMode(body.length);
      request.setRequestProperty("Content-Type", "application/json");
      request.setRequestProperty("User-Agent", "Countersign");
      request.setRequestProperty("webhook-id", notice.id().toString());
      request.setRequestProperty("webhook-timestamp", Long.toString(now));
      request.setRequestProperty(
          "webhook-signature", signature(to.secret(), notice.id() + "." + now + "." + event));
      request.getOutputStream().write(body);
      status = request.getResponseCode();
    } catch (IOException e) {
      throw Undelivered.at(target, e, false);
    }
    if (status / 100 == 3) {
      throw new Undelivered(
          "The receiver at %s answered with a redirect, and none is followed. Add the webhook with its new URL."
              .formatted(target));
    }
    if (status / 100 != 2) {
      throw new Undelivered(
          "The receiver at %s answered with the HTTP status %d.".formatted(target, status),
          status == HttpURLConnection.HTTP_GONE);
    }
  }

  static String signature(String secret, String signed) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(
          new SecretKeySpec(
              Base64.getDecoder().decode(secret.substring(SECRET_PREFIX.length())), "HmacSHA256"));
      return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
