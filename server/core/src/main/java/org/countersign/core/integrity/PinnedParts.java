package org.countersign.core.integrity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.SortedMap;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.signature.Dsse;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.VerifierKey;

/**
 * The signed manifest of an installation's enforcing parts.
 *
 * @param number counts from 1
 * @param pins each part's digest, or for an image that is named by a tag that name
 */
public record PinnedParts(
    int number, Instant recordedAt, String recordedBy, SortedMap<String, String> pins) {
  private static final String TYPE = "application/vnd.countersign.manifest+json";

  /** As it was stored. Its payload's SHA-256 is what the ledger names. */
  public record Opened(PinnedParts manifest, String digest) {}

  /** A DSSE envelope. */
  public String sign(SigningKey key) {
    return Json.write(Dsse.sign(TYPE, Json.write(this).getBytes(UTF_8), key));
  }

  /** Throws {@code Unverifiable} unless this key signed the envelope. */
  public static Opened open(String envelope, VerifierKey key) {
    byte[] payload = Dsse.open(StrictJson.parse(envelope, "The manifest"), TYPE, key);
    return new Opened(
        Json.read(new String(payload, UTF_8), PinnedParts.class), Sha256.hex(payload));
  }
}
