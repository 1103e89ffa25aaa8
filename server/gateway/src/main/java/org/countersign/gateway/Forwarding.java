package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import java.io.IOException;
import java.util.Locale;
import org.countersign.core.egress.Target;
import org.jspecify.annotations.Nullable;

/** A plain HTTP request that the company's proxy forwards. */
record Forwarding(Upstream upstream, Target target) {
  /** Signs in to the proxy, and returns what the request line is to name. */
  String address(String path, HttpHeaders headers) {
    // With this, the proxy itself would answer, and repeat the request.
    headers.remove("Max-Forwards");
    upstream.proxy().authorization().ifPresent(it -> headers.set("Proxy-Authorization", it));
    return "http://" + (target.port() == 80 ? target.host() : target) + path;
  }

  /**
   * The body that takes the place of an error page, or null if the answer may pass. A proxy's own
   * page can quote the request with the password, and cannot be told from a host's.
   */
  byte @Nullable [] replacePage(HttpResponse answer) throws IOException {
    int status = answer.status().code();
    if (status == Upstream.WANTS_PASSWORD) {
      throw upstream.wantsPassword();
    }
    HttpHeaders headers = answer.headers();
    if (status < 400 || headers.get("Content-Type", "").toLowerCase(Locale.ROOT).contains("json")) {
      return null;
    }
    byte[] body =
        "%s, or the proxy on the way to it, answered %d.\n"
            .formatted(target, status)
            .getBytes(UTF_8);
    headers.remove("Transfer-Encoding").remove("Content-Encoding");
    headers.set("Content-Type", "text/plain; charset=utf-8").set("Content-Length", body.length);
    return body;
  }
}
