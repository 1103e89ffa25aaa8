package org.countersign.gateway;

import java.util.Map;
import org.countersign.core.Json;
import org.countersign.core.team.Api;

/** The gateway's own errors, in the form that a client of this API shows and acts on. */
record ApiErrors(Api api) {
  /**
   * The one answer on which a path's harnesses stop at once: Codex retries 402, and opencode 429.
   */
  Declined stop(Endpoint endpoint, String reason) {
    return switch (endpoint) {
      case MESSAGES, COUNT_TOKENS -> declined(402, "billing_error", reason, false);
      case RESPONSES -> declined(429, "insufficient_quota", reason, false);
      case CHAT -> declined(402, "insufficient_quota", reason, false);
    };
  }

  Declined refused(int status, String reason) {
    return declined(
        status, status == 403 ? "permission_error" : "invalid_request_error", reason, false);
  }

  /** A failure that may pass. */
  Declined outage(String reason) {
    return declined(502, "api_error", reason, true);
  }

  /** A failure that lasts until somebody changes the provider's settings. */
  Declined misconfigured(String reason) {
    return declined(502, "api_error", reason, false);
  }

  /** The event that ends a cut stream. The blank lines end any half-sent event before it. */
  String streamError(String reason) {
    return "\n\nevent: error\ndata: " + body("api_error", reason) + "\n\n";
  }

  private Declined declined(int status, String type, String reason, boolean retry) {
    Map<String, String> headers =
        Map.of("Content-Type", "application/json", "x-should-retry", String.valueOf(retry));
    return new Declined(new Answer(status, headers, body(type, reason)));
  }

  private String body(String type, String reason) {
    String message = "Countersign: " + reason;
    Map<String, String> error =
        switch (api) {
          case ANTHROPIC -> Map.of("type", type, "message", message);
          case OPENAI -> Map.of("type", type, "code", type, "message", message);
        };
    return Json.write(Map.of("type", "error", "error", error));
  }
}
