package org.countersign.core.envelope;

import static java.util.stream.Collectors.joining;
import static org.countersign.core.envelope.EnvelopeFault.NOT_FOR_WOUF;
import static org.countersign.core.envelope.EnvelopeFault.UNKNOWN_KIND;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.core.Json;
import org.countersign.core.age.AgeIdentity;
import org.countersign.core.age.AgeRecipient;
import org.countersign.core.signature.SshKey;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** WOUF's dialect, to which nothing can be added: WOUF refuses what it does not know. */
final class WoufFormat implements Format {
  private static final Set<String> MEMBERS =
      Set.of("v", "id", "type", "from", "to", "seq", "at", "exp", "body", Members.SIG);
  private static final Map<Kind, String> TYPES =
      Map.of(
          Kind.KNOWLEDGE, "spec_sync",
          Kind.BRIEF, "task_handoff",
          Kind.QUESTION, "decision_request",
          Kind.ANSWER, "decision_sync",
          Kind.RESULT, "verdict_receipt");

  @Override
  public ObjectNode write(Envelope envelope, SshKey signer, @Nullable AgeRecipient recipient) {
    if (recipient != null) {
      throw NOT_FOR_WOUF.refusal("A WOUF peer cannot decrypt.");
    }
    ObjectNode body = WoufBodies.write(envelope);
    ObjectNode node = Json.MAPPER.createObjectNode();
    node.put("v", 1).put("id", envelope.id()).put("type", TYPES.get(envelope.kind()));
    Members.address(node, envelope.header()).set("body", body);
    WoufText.check(node);
    WoufBodies.read(envelope.kind(), body);
    return node;
  }

  /** Spaced as Python does it, so that the same envelope makes the same commit in a mailbox. */
  @Override
  public String line(ObjectNode signed) {
    return signed
        .propertyStream()
        .map(member ->
            Json.write(member.getKey())
                + ": "
                + (member.getValue() instanceof ObjectNode inner
                    ? line(inner)
                    : Json.write(member.getValue())))
        .collect(joining(", ", "{", "}"));
  }

  @Override
  public Header header(Members members) {
    WoufText.check(members.node());
    members.requireExactly(MEMBERS);
    JsonNode version = members.node().path("v");
    if (!version.isInt() || version.intValue() != 1) {
      throw UNKNOWN_KIND.refusal("The envelope is of an unknown version.");
    }
    String type = members.text("type");
    Kind kind =
        TYPES.keySet().stream()
            .filter(known -> type.equals(TYPES.get(known)))
            .findFirst()
            .orElseThrow(() -> UNKNOWN_KIND.refusal("The envelope is of an unknown kind."));
    return members.header(Dialect.WOUF, kind, DataClass.orDefault(null), null);
  }

  @Override
  public Body body(Members members, Header header, List<AgeIdentity> identities) {
    return WoufBodies.read(header.kind(), members.node().path("body"));
  }
}
