package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import org.countersign.core.Json;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Rule;
import org.countersign.core.scan.Scanner;
import org.countersign.core.task.ScreenedText;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Marks each text of a connector's that tries to give a bot orders. It withholds nothing: an answer
 * is often one line, and nobody is there to call a finding a false alarm.
 */
record MarkedOrders(Consumer<Rule> found) {
  private static final Scanner SCANNER = new Scanner();

  /** No order is shorter, and an answer may have millions of such texts. */
  private static final int SHORTEST = 8;

  ObjectNode in(ObjectNode object) {
    ObjectNode copy = object.objectNode();
    object.forEachEntry((name, member) -> copy.set(inText(name), inValue(member)));
    return copy;
  }

  private JsonNode inValue(JsonNode value) {
    if (value.isObject()) {
      return in(value.asObject());
    }
    if (value.isArray()) {
      return value.asArray().arrayNode().addAll(value.valueStream().map(this::inValue).toList());
    }
    return value.isString() ? Json.MAPPER.stringNode(inText(value.stringValue())) : value;
  }

  private String inText(String text) {
    if (text.length() < SHORTEST) {
      return text;
    }
    // A NUL could pass the text off as binary or UTF-16.
    for (Finding finding : SCANNER.scan("", text.replace('\0', ' ').getBytes(UTF_8)).findings()) {
      Rule rule = finding.rule();
      if (finding.halts() && (rule.findsInstructions() || rule == Rule.INVISIBLE_CHARACTER)) {
        found.accept(rule);
        return ScreenedText.marked(text, rule);
      }
    }
    return text;
  }
}
