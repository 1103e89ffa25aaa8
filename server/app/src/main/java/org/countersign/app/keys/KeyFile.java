package org.countersign.app.keys;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.interfaces.EdECPrivateKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.signature.SigningKey;
import org.jspecify.annotations.Nullable;

/** A private key in PKCS#8 and PEM, as OpenSSL writes it. */
record KeyFile(Path file) implements KeySource {
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]*)-----END PRIVATE KEY-----");

  @Override
  public byte[] publicKey() {
    return key().verifierKey().bytes();
  }

  @Override
  public byte[] sign(byte[] message) {
    return key().sign(message);
  }

  private SigningKey key() {
    Matcher pem = PEM.matcher(SourceFiles.text(file));
    if (!pem.find()) {
      throw notAKey(null);
    }
    try {
      var spec = new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1)));
      var key = (EdECPrivateKey) KeyFactory.getInstance("Ed25519").generatePrivate(spec);
      return SigningKey.fromSeed("file", key.getBytes().orElseThrow());
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw notAKey(e);
    }
  }

  private SourceFault notAKey(@Nullable Exception cause) {
    return new SourceFault(
        "key-source-invalid",
        "The file " + file + " holds no Ed25519 private key in PKCS#8 without a passphrase.",
        "`openssl genpkey -algorithm ed25519` makes one.",
        cause);
  }
}
