package org.countersign.core.envelope;

import static org.countersign.core.envelope.EnvelopeFault.BORROWED_BODY;
import static org.countersign.core.envelope.EnvelopeFault.UNDECRYPTABLE;
import static org.countersign.core.envelope.EnvelopeFault.UNKNOWN_KIND;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.countersign.core.Json;
import org.countersign.core.Named;
import org.countersign.core.age.Age;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.signature.SshKey;
import org.countersign.core.signature.StrictBase64;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Countersign's dialect. The signature is of the ciphertext, and the ciphertext repeats the header
 * and names the signer: so nobody can pass off as their own a body that they cannot read.
 */
final class CountersignFormat implements Format {
  /** Fits the dialect's longest line even when it is encrypted and in base64. */
  static final int MAX_BODY_BYTES = 8 << 20;

  private static final String FORMAT = "format";
  private static final String VERSION = "countersign-a2a/1";
  private static final String BODY = "body";
  private static final String AGE = "age";
  private static final String ANSWERS = "answers";
  private static final String DATA_CLASS = "data_class";
  private static final Set<String> ALWAYS =
      Set.of(FORMAT, "id", "type", "from", "to", "seq", "at", "exp", DATA_CLASS, Members.SIG);

  static boolean marks(Members members) {
    return members.node().has(FORMAT);
  }

  static boolean encrypts(Members members) {
    return members.node().has(AGE);
  }

  @Override
  public ObjectNode write(Envelope envelope, SshKey signer, @Nullable AgeRecipient recipient) {
    Header header = envelope.header();
    ObjectNode body = Bodies.write(envelope.body());
    checked(header.kind(), body);
    if (recipient == null) {
      return json(header).set(BODY, body);
    }
    byte[] plain = Members.canonical(binding(header, signer).set(BODY, body));
    return json(header).put(AGE, StrictBase64.encode(Age.encrypt(plain, recipient)));
  }

  @Override
  public String line(ObjectNode signed) {
    return Json.write(signed);
  }

  @Override
  public Header header(Members members) {
    if (!members.text(FORMAT).equals(VERSION)) {
      throw UNKNOWN_KIND.refusal("The envelope is of an unknown version.");
    }
    Set<String> names = new HashSet<>(ALWAYS);
    names.add(encrypts(members) ? AGE : BODY);
    String answers = null;
    if (members.node().has(ANSWERS)) {
      names.add(ANSWERS);
      answers = members.text(ANSWERS, Header.ID);
    }
    members.requireExactly(names);
    Kind kind =
        named(Kind.class, members.text("type"))
            .orElseThrow(() -> UNKNOWN_KIND.refusal("The envelope is of an unknown kind."));
    DataClass dataClass =
        named(DataClass.class, members.text(DATA_CLASS))
            .orElseThrow(() -> Members.misshapen(DATA_CLASS));
    return members.header(Dialect.COUNTERSIGN, kind, dataClass, answers);
  }

  @Override
  public Body body(Members members, Header header, List<AgeIdentity> identities) {
    if (!encrypts(members)) {
      return checked(header.kind(), members.node().path(BODY));
    }
    ObjectNode inner = Members.parse(decrypt(members.text(AGE), identities)).node();
    JsonNode body = inner.path(BODY);
    if (!Arrays.equals(
        Members.canonical(inner.without(BODY)),
        Members.canonical(binding(header, members.claimedSigner())))) {
      throw BORROWED_BODY.refusal("The content was encrypted for another envelope or signer.");
    }
    return checked(header.kind(), body);
  }

  private static Body checked(Kind kind, JsonNode json) {
    Body body = Bodies.read(kind, json);
    Sealed.requireAtMost(Members.canonical(json).length, MAX_BODY_BYTES);
    Members.eachString(json, CountersignFormat::requireStorable);
    return body;
  }

  private static void requireStorable(String text) {
    if (text.indexOf(0) >= 0) {
      throw EnvelopeFault.UNPRINTABLE.refusal("The content holds the character U+0000.");
    }
  }

  private static byte[] decrypt(String base64, List<AgeIdentity> identities) {
    try {
      return Age.decrypt(StrictBase64.decode(base64, "The encrypted text"), identities);
    } catch (Unverifiable e) {
      throw UNDECRYPTABLE.refusal(e.getMessage());
    }
  }

  private static ObjectNode binding(Header header, SshKey signer) {
    return json(header).put("signer", signer.fingerprint());
  }

  private static ObjectNode json(Header header) {
    ObjectNode node = Json.MAPPER.createObjectNode();
    node.put(FORMAT, VERSION).put("id", header.id()).put("type", header.kind().word());
    Members.address(node, header).put(DATA_CLASS, header.dataClass().word());
    return header.answers() == null ? node : node.put(ANSWERS, header.answers());
  }

  private static <E extends Enum<E> & Named> Optional<E> named(Class<E> type, String word) {
    return Named.parse(type, word).filter(constant -> constant.word().equals(word));
  }
}
