package org.countersign.app.monitoring;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import org.countersign.app.notify.Deadline;
import org.countersign.app.notify.Routes;
import org.countersign.app.notify.Undelivered;
import org.countersign.core.egress.EgressDecision;
import org.countersign.core.egress.Target;
import org.countersign.core.monitoring.Receiver;
import org.countersign.gateway.ProxiedRequests;
import org.countersign.gateway.Uplink;

/**
 * Posts to a receiver that the operator has named, by the company's proxy and authorities. It
 * follows no redirect.
 */
public record Posting(Uplink uplink, Receiver to, Duration patience) {
  /** Returns once the receiver has answered with a status of success. */
  public void post(String type, byte[] body) throws Undelivered {
    Target target = to.target();
    EgressDecision.Allow route = Routes.allowed(uplink.decide(target, true), target);
    ProxiedRequests requests = uplink.requests();
    int status;
    try (var _ = new Deadline(patience, requests::close)) {
      HttpURLConnection request = requests.open(to.url().toURL(), target, route);
      request.setRequestMethod("POST");
      request.setDoOutput(true);
      request.setFixedLengthStreamingMode(body.length);
      request.setRequestProperty("Content-Type", type);
      request.setRequestProperty("User-Agent", "Countersign");
      if (to.authorization() != null) {
        request.setRequestProperty("Authorization", to.authorization());
      }
      request.getOutputStream().write(body);
      status = request.getResponseCode();
    } catch (IOException e) {
      throw Undelivered.at(target, e, false);
    }
    if (status / 100 != 2) {
      throw new Undelivered(
          "The receiver at %s answered with the HTTP status %d.".formatted(target, status));
    }
  }
}
