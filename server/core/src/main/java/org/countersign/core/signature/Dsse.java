package org.countersign.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.bouncycastle.util.Arrays;
import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * DSSE envelopes. Reading is narrower than the specification, which also takes URL-safe base64 and
 * any {@code keyid}: here no character of an envelope can change unnoticed.
 */
public final class Dsse {
  private Dsse() {}

  public static JsonNode sign(String type, byte[] payload, SigningKey key) {
    ObjectNode envelope = Json.MAPPER.createObjectNode();
    envelope.put("payloadType", type).put("payload", StrictBase64.encode(payload));
    envelope
        .putArray("signatures")
        .addObject()
        .put("keyid", key.verifierKey().id())
        .put("sig", StrictBase64.encode(key.sign(signedBytes(type, payload))));
    return envelope;
  }

  /** The payload, if it is of this type and signed by this key. */
  public static byte[] open(StrictJson envelope, String type, VerifierKey key) {
    String what = envelope.what();
    if (!envelope.text("payloadType").equals(type)) {
      throw new Unverifiable(what + " is not of the type " + type + ".");
    }
    byte[] payload = StrictBase64.decode(envelope.text("payload"), what + "'s payload");
    List<StrictJson> ours =
        envelope.objects("signatures").stream()
            .filter(signature -> key.id().equals(signature.node().path("keyid").stringValue(null)))
            .toList();
    if (ours.isEmpty()) {
      throw new Unverifiable(
          "%s is not signed by this key (%s+%s). Check that it is the key of the right team."
              .formatted(what, key.name(), key.id()));
    }
    if (ours.size() > 1) {
      throw new Unverifiable(what + " names this key in more than one signature.");
    }
    byte[] signature = StrictBase64.decode(ours.getFirst().text("sig"), what + "'s signature");
    if (!key.verifies(signedBytes(type, payload), signature)) {
      throw new Unverifiable(what + " does not match its signature: one of them was changed.");
    }
    return payload;
  }

  static byte[] signedBytes(String type, byte[] payload) {
    String head = "DSSEv1 " + type.getBytes(UTF_8).length + " " + type + " " + payload.length + " ";
    return Arrays.concatenate(head.getBytes(UTF_8), payload);
  }
}
