package org.countersign.app.forge;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.RSASSASigner;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.team.ForgeSpec;
import tools.jackson.databind.JsonNode;

/** Trades a GitHub App's private key for tokens that open one repository for an hour. */
final class GitHubApps {
  /**
   * Far less than a token's life, so that a long fetch does not outlast it, and a revoked one goes.
   */
  static final Duration KEPT = Duration.ofMinutes(10);

  // Also where a form has joined its lines.
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN (RSA )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]++)-----END");

  private record Token(String value, JsonNode permissions, Instant until) {
    @Override
    public String toString() {
      return "Token";
    }
  }

  private final Map<List<String>, Token> tokens = new ConcurrentHashMap<>();

  String token(ForgeAccess access) {
    ForgeSpec spec = access.spec();
    Instant now = access.clock().instant();
    tokens.values().removeIf(token -> !now.isBefore(token.until()));
    // With the key, so that nobody who only knows the App's id is given its token.
    List<String> name =
        List.of(
            spec.apiUrl(),
            spec.project(),
            Objects.requireNonNull(spec.appId()),
            Sha256.hex(access.token()));
    Token token = tokens.get(name);
    if (token == null) {
      token = mint(access, asApp(access));
      tokens.put(name, token);
    }
    return token.value();
  }

  /** Those that the installation has now. */
  void requirePermissions(ForgeAccess access) {
    ForgeHttp http = asApp(access);
    JsonNode held = mint(access, http).permissions();
    List<String> lacking =
        Stream.concat(
                Stream.of("contents", "pull_requests", "statuses")
                    .filter(name -> !held.path(name).asString("").equals("write")),
                Stream.of("checks", "issues")
                    .filter(name -> !name.equals("issues") || access.spec().issueLabel() != null)
                    .filter(name -> !held.has(name)))
            .toList();
    if (!lacking.isEmpty()) {
      throw http.denied(
          "its App lacks the permissions " + String.join(", ", lacking),
          "Let it write contents, pull requests and commit statuses, and read checks and issues.");
    }
  }

  private static Token mint(ForgeAccess access, ForgeHttp http) {
    String project = access.spec().project();
    ForgeHttp.Answer installation = http.send("GET", "/repos/" + project + "/installation", null);
    if (installation.status() == 401 || installation.status() == 404) {
      throw http.denied(
          http.words(installation),
          "Check app_id, the App's private key and this server's clock, and install the App in the repository.");
    }
    long id = http.required(installation).json().path("id").asLong(0);
    JsonNode made =
        http.call(
            "POST",
            "/app/installations/" + id + "/access_tokens",
            Map.of("repositories", List.of(project.substring(project.indexOf('/') + 1))));
    if (!made.path("token").isString()) {
      throw http.unreadable();
    }
    return new Token(
        made.path("token").asString(),
        made.path("permissions"),
        access.clock().instant().plus(KEPT));
  }

  private static ForgeHttp asApp(ForgeAccess access) {
    return new ForgeHttp(access, () -> GitHub.headers(jwt(access)));
  }

  /** GitHub takes ten minutes at most. A minute at each end is for clocks that differ. */
  private static String jwt(ForgeAccess access) {
    long now = access.clock().instant().getEpochSecond();
    String id = Objects.requireNonNull(access.spec().appId());
    Object issuer = id.matches("\\d{1,18}") ? (Object) Long.valueOf(id) : id;
    JWSObject jwt =
        new JWSObject(
            new JWSHeader.Builder(JWSAlgorithm.RS256).type(JOSEObjectType.JWT).build(),
            new Payload(Json.write(Map.of("iss", issuer, "iat", now - 60, "exp", now + 540))));
    try {
      jwt.sign(new RSASSASigner(key(access.token())));
      return jwt.serialize();
    } catch (GeneralSecurityException | IOException | JOSEException | IllegalArgumentException e) {
      throw Refusal.refused(
          "forge-denied",
          "The secret %s does not hold a GitHub App's private key."
              .formatted(access.spec().tokenSecret()),
          "Set it to the whole .pem file from the App's settings, or take app_id out of the team file.");
    }
  }

  /** GitHub hands out PKCS #1, and the JDK reads PKCS #8. */
  private static PrivateKey key(String text) throws GeneralSecurityException, IOException {
    Matcher pem = PEM.matcher(text);
    if (!pem.find()) {
      throw new IOException();
    }
    byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
    if (pem.group(1) != null && der.length > 0) {
      AlgorithmIdentifier rsa =
          new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE);
      der = new PrivateKeyInfo(rsa, ASN1Primitive.fromByteArray(der)).getEncoded();
    }
    return KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(der));
  }
}
