package org.countersign.core.envelope;

import static org.countersign.core.envelope.EnvelopeFault.MALFORMED;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.CanonicalJson;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.signature.StrictJson;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An envelope's JSON object, and the members that both dialects spell alike. */
record Members(ObjectNode node) {
  static final String SIG = "sig";

  private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");
  private static final Pattern ARMOUR =
      Pattern.compile(
          "-----BEGIN SSH SIGNATURE-----\n[A-Za-z0-9+/=\n]{1,4000}-----END SSH SIGNATURE-----\n?");

  static Members parse(byte[] json) {
    try {
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(json)).toString();
      return new Members((ObjectNode) StrictJson.parse(text, "The envelope").node());
    } catch (CharacterCodingException _) {
      throw MALFORMED.refusal("The envelope is not in UTF-8.");
    } catch (Unverifiable e) {
      // The reader's line number would be mistaken for the file's.
      throw MALFORMED.refusal(e.getMessage().replaceFirst("\\s\\(line\\s\\d+\\)", ""));
    }
  }

  /** Adds the header's members from {@code from} to {@code exp}, in WOUF's order. */
  static ObjectNode address(ObjectNode node, Header header) {
    return node.put("from", header.from())
        .put("to", header.to())
        .put("seq", header.seq())
        .put("at", header.at().toString())
        .put("exp", header.exp().toString());
  }

  /** Under WOUF's text rules, RFC 8785 gives exactly the bytes that WOUF signs. */
  static byte[] canonical(JsonNode value) {
    try {
      return CanonicalJson.bytes(value);
    } catch (IllegalArgumentException _) {
      throw MALFORMED.refusal(
          "The envelope holds a number or a character that cannot be signed exactly.");
    }
  }

  static Refusal misshapen(String member) {
    return MALFORMED.refusal(
        "The envelope's \"%s\" is missing or has the wrong form.".formatted(member));
  }

  /** Visits every text and every member's name. */
  static void eachString(JsonNode value, Consumer<String> check) {
    if (value.isString()) {
      check.accept(value.stringValue());
    }
    value.propertyNames().forEach(check);
    value.values().forEach(inner -> eachString(inner, check));
  }

  void requireExactly(Set<String> names) {
    for (String name : names.stream().sorted().toList()) {
      if (!node.has(name)) {
        throw misshapen(name);
      }
    }
    if (node.size() > names.size()) {
      throw MALFORMED.refusal("The envelope has a member that its dialect does not know.");
    }
  }

  Header header(Dialect dialect, Kind kind, DataClass dataClass, @Nullable String answers) {
    text(SIG, ARMOUR);
    return new Header(
        dialect,
        text("id", Header.ID),
        kind,
        text("from", Header.NAME),
        text("to", Header.NAME),
        seq(),
        time("at"),
        time("exp"),
        dataClass,
        answers);
  }

  byte[] signedBytes() {
    return canonical(node.deepCopy().without(SIG));
  }

  SshKey claimedSigner() {
    try {
      return SshSignature.claimedSigner(text(SIG));
    } catch (Unverifiable e) {
      throw EnvelopeFault.BAD_SIGNATURE.refusal(e.getMessage());
    }
  }

  String text(String member) {
    if (!node.path(member).isString()) {
      throw misshapen(member);
    }
    return node.path(member).stringValue();
  }

  String text(String member, Pattern shape) {
    String text = text(member);
    if (!shape.matcher(text).matches()) {
      throw misshapen(member);
    }
    return text;
  }

  /** 0 for what is no whole number: WOUF's order judges it only after the signature. */
  private long seq() {
    JsonNode seq = node.path("seq");
    return seq.isIntegralNumber() && seq.canConvertToLong() ? seq.longValue() : 0;
  }

  private Instant time(String member) {
    try {
      // Instant.parse would also take 24:00 and a 60th second.
      return LocalDateTime.parse(text(member, TIME).replace("Z", "")).toInstant(ZoneOffset.UTC);
    } catch (DateTimeParseException _) {
      throw misshapen(member);
    }
  }
}
