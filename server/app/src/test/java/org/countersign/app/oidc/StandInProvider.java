package org.countersign.app.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.countersign.core.Json;

/** An identity provider on loopback that signs whatever a test asks, as a real one would not. */
final class StandInProvider implements AutoCloseable {
  final ECKey key = newKey();
  final String issuer;

  /** What the token endpoint answers. Without any, it says no. */
  volatile Map<String, Object> tokens;

  volatile String posted;
  volatile boolean down;

  private final HttpServer server;

  StandInProvider(HttpServer server, String origin) {
    this.server = server;
    issuer = origin + ":" + server.getAddress().getPort();
    server.createContext("/", this::answer);
    server.start();
  }

  static ECKey newKey() {
    try {
      return new ECKeyGenerator(Curve.P_256).keyID("one").generate();
    } catch (JOSEException e) {
      throw new AssertionError(e);
    }
  }

  static String sign(JWTClaimsSet.Builder claims, ECKey with) {
    SignedJWT token =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(with.getKeyID()).build(),
            claims.build());
    try {
      token.sign(new ECDSASigner(with));
    } catch (JOSEException e) {
      throw new AssertionError(e);
    }
    return token.serialize();
  }

  private void answer(HttpExchange exchange) throws IOException {
    posted = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    Map<String, Object> document =
        switch (exchange.getRequestURI().getPath()) {
          case "/keys" -> new JWKSet(key).toJSONObject();
          case "/token" -> tokens;
          default ->
              Map.of(
                  "issuer",
                  issuer,
                  "jwks_uri",
                  issuer + "/keys",
                  "token_endpoint",
                  issuer + "/token",
                  "authorization_endpoint",
                  issuer + "/auth");
        };
    byte[] body =
        Json.write(document == null ? Map.of("error", "invalid_grant") : document).getBytes(UTF_8);
    exchange.sendResponseHeaders(down ? 502 : document == null ? 400 : 200, body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
