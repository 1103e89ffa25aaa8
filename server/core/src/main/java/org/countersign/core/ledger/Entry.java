package org.countersign.core.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.signature.VerifierKey;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One leaf of a ledger. */
public final class Entry implements Act {
  /** What C2SP's tiles can hold. */
  public static final int MAX_BYTES = 65_535;

  private static final String FORMAT = "countersign-entry/1";

  /** The same key signs notes, which hold no NUL, and DSSE, which starts with "DSSEv1". */
  private static final String DOMAIN = FORMAT + "\0";

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT).withZone(UTC);
  private static final Pattern KIND = Pattern.compile("[a-z][a-z0-9-]*");
  private static final Pattern ACTOR =
      Pattern.compile("server|identity-provider|bot:.+|person:[0-9a-f-]{36}");

  private final byte[] bytes;
  private final Hash leafHash;
  private final long index;
  private final String chain;
  private final @Nullable String previous;
  private final String kind;
  private final Instant time;
  private final String actor;
  private final JsonNode data;

  /** An entry that is yet to get its place in a ledger. */
  public record Draft(String chain, String kind, Instant time, String actor, Map<String, ?> data) {
    public Draft {
      if (!KIND.matcher(kind).matches() || !ACTOR.matcher(actor).matches()) {
        throw new IllegalArgumentException("Not a kind and an actor: " + kind + ", " + actor);
      }
    }

    /** Signs it as entry {@code index}, after {@code previous} in its chain. */
    public Entry sign(long index, @Nullable Hash previous, SigningKey key) {
      ObjectNode entry =
          Json.MAPPER
              .createObjectNode()
              .put("format", FORMAT)
              .put("origin", key.verifierKey().name())
              .put("index", index)
              .put("chain", chain)
              .put("previous", previous == null ? null : previous.hex())
              .put("kind", kind)
              .put("time", TIME.format(time))
              .put("actor", actor)
              .put("key", key.verifierKey().id());
      entry.set("data", Json.MAPPER.valueToTree(data));
      byte[] unsigned = CanonicalJson.bytes(entry);
      byte[] bytes = withSignature(unsigned, key.sign(signedBytes(unsigned)));
      if (bytes.length > MAX_BYTES) {
        throw Refusal.tooLarge(
            "entry-too-large",
            "The ledger entry `%s` would have %d bytes, and the limit is %d."
                .formatted(kind, bytes.length, MAX_BYTES),
            "Nothing was recorded. Use fewer or shorter names.");
      }
      // Read back, so that nothing is ever appended which a verifier could not read.
      return new Entry(bytes, read(bytes, index));
    }
  }

  private Entry(byte[] bytes, StrictJson json) {
    this.bytes = bytes.clone();
    this.leafHash = Hash.ofLeaf(bytes);
    this.index = json.count("index");
    this.chain = json.text("chain");
    this.previous = json.node().path("previous").isNull() ? null : json.text("previous");
    this.kind = json.text("kind");
    this.actor = json.text("actor");
    this.data = json.object("data").node();
    try {
      this.time = TIME.parse(json.text("time"), Instant::from);
    } catch (DateTimeParseException e) {
      throw new Unverifiable(json.what() + " has no readable time.", e);
    }
  }

  /** Reads the bytes if this key signed them as entry {@code index} of its ledger. */
  public static Entry open(byte[] bytes, long index, VerifierKey key) {
    StrictJson json = read(bytes, index);
    String what = json.what();
    requireFormat(json);
    if (!isCanonical(json.node(), bytes)) {
      throw new Unverifiable(what + " is not canonical JSON.");
    }
    if (!json.text("origin").equals(key.name()) || !json.text("key").equals(key.id())) {
      throw new Unverifiable(what + " is not signed by this key.");
    }
    ObjectNode unsigned = (ObjectNode) json.node().deepCopy();
    unsigned.remove("signature");
    byte[] signature = StrictBase64.decode(json.text("signature"), what + "'s signature");
    if (!key.verifies(signedBytes(CanonicalJson.bytes(unsigned)), signature)) {
      throw new Unverifiable(what + " does not match its signature.");
    }
    requirePlace(json, index);
    return new Entry(bytes, json);
  }

  /**
   * Reads the bytes and checks no signature. Believe the result only once its leaf hash has led to
   * something that is signed.
   */
  public static Entry parse(byte[] bytes, long index) {
    StrictJson json = read(bytes, index);
    requireFormat(json);
    requirePlace(json, index);
    return new Entry(bytes, json);
  }

  /** The exact bytes of the leaf. */
  public byte[] bytes() {
    return bytes.clone();
  }

  public Hash leafHash() {
    return leafHash;
  }

  @Override
  public long index() {
    return index;
  }

  public String chain() {
    return chain;
  }

  /** The leaf hash, in hex, of the entry before it in its chain. */
  public Optional<String> previous() {
    return Optional.ofNullable(previous);
  }

  @Override
  public String kind() {
    return kind;
  }

  @Override
  public Instant time() {
    return time;
  }

  @Override
  public String actor() {
    return actor;
  }

  @Override
  public JsonNode data() {
    return data;
  }

  private static StrictJson read(byte[] bytes, long index) {
    if (bytes.length > MAX_BYTES) {
      throw new Unverifiable("Entry " + index + " has more than " + MAX_BYTES + " bytes.");
    }
    return StrictJson.parse(new String(bytes, UTF_8), "Entry " + index);
  }

  private static void requireFormat(StrictJson json) {
    if (!json.text("format").equals(FORMAT)) {
      throw new Unverifiable(json.what() + " has a format that this release does not know.");
    }
  }

  private static void requirePlace(StrictJson json, long index) {
    if (json.count("index") != index) {
      throw new Unverifiable(json.what() + " was signed as entry " + json.count("index") + ".");
    }
  }

  private static boolean isCanonical(JsonNode entry, byte[] bytes) {
    try {
      return Arrays.equals(CanonicalJson.bytes(entry), bytes);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static byte[] signedBytes(byte[] unsigned) {
    return org.bouncycastle.util.Arrays.concatenate(DOMAIN.getBytes(UTF_8), unsigned);
  }

  /** Only "time" sorts after "signature", so the bytes stay canonical without a second pass. */
  private static byte[] withSignature(byte[] unsigned, byte[] signature) {
    StringBuilder text = new StringBuilder(new String(unsigned, UTF_8));
    text.insert(
        text.lastIndexOf("\"time\":"), "\"signature\":\"" + StrictBase64.encode(signature) + "\",");
    return text.toString().getBytes(UTF_8);
  }
}
