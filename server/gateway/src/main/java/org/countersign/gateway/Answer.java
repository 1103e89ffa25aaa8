package org.countersign.gateway;

import java.util.Map;

/** An answer that the gateway gives by itself. */
record Answer(int status, Map<String, String> headers, String body) {
  static Answer text(int status, String message) {
    return new Answer(
        status,
        Map.of("Content-Type", "text/plain; charset=utf-8"),
        "Countersign: " + message + "\n");
  }
}
