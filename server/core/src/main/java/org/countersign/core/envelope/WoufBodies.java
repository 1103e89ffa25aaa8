package org.countersign.core.envelope;

import static org.countersign.core.envelope.EnvelopeFault.NOT_FOR_WOUF;

import org.countersign.core.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** WOUF's five kinds of content. */
final class WoufBodies {
  private WoufBodies() {}

  static ObjectNode write(Envelope envelope) {
    if (!Dialect.WOUF.carries(envelope.kind())) {
      throw NOT_FOR_WOUF.refusal(
          "WOUF has no envelope of the kind %s.".formatted(envelope.kind().word()));
    }
    return envelope.body() instanceof Body.Brief brief
        ? Json.MAPPER.createObjectNode().put("task", brief.task()).put("brief", brief.text())
        : Bodies.write(envelope.body());
  }

  static Body read(Kind kind, JsonNode json) {
    if (kind == Kind.BRIEF && json instanceof ObjectNode brief) {
      return Bodies.read(kind, brief.deepCopy().set("text", brief.path("brief")));
    }
    return Bodies.read(kind, json);
  }
}
