package org.countersign.gateway;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import java.util.regex.Pattern;

/** The headers that describe one connection, which a proxy must not pass on. */
final class HopHeaders {
  private static final Pattern COMMA = Pattern.compile("\\s*,\\s*");
  private static final List<String> NAMES =
      List.of(
          "connection",
          "content-length",
          "expect",
          "keep-alive",
          "proxy-authenticate",
          "proxy-authorization",
          "proxy-connection",
          "te",
          "trailer",
          "transfer-encoding",
          "upgrade");

  private HopHeaders() {}

  /** A copy without them. The sender states the body's length anew, so that two never disagree. */
  static HttpHeaders without(HttpHeaders headers) {
    HttpHeaders copy = headers.copy();
    headers.getAll("connection").stream().flatMap(COMMA::splitAsStream).forEach(copy::remove);
    NAMES.forEach(copy::remove);
    return copy;
  }
}
