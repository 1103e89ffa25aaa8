package org.countersign.gateway;

import java.util.HashMap;
import java.util.Map;
import org.countersign.core.Json;
import org.countersign.gateway.Ruling.Denied;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What takes a denied call's place: a call of a tool that no harness has, so it can only fail. Its
 * name holds the rule, and its argument the notice.
 */
final class Denials {
  static final Denied CUT = new Denied("call-cut", "The call was cut off before its end.");
  static final Denied UNREADABLE =
      new Denied(
          "call-unreadable",
          "The call must have one name, and as its arguments one JSON object with no member repeated.");
  static final Denied TOO_LARGE =
      new Denied("call-too-large", "The call is too large to be judged. Split it.");
  static final Denied UNKNOWN_KIND =
      new Denied("call-unknown", "The guard does not know this kind of call.");
  static final Denied NO_RULING =
      new Denied("guard-unavailable", "The guard could not judge the call. Try it again later.");

  private static final String PREFIX = "denied_by_rule_";
  private static final String NOTICE = "notice";

  /** The APIs refuse a conversation that holds a longer name. */
  private static final int LONGEST_NAME = 64;

  private Denials() {}

  static String name(Denied denied) {
    String name = PREFIX + denied.rule().replaceAll("[^A-Za-z0-9_-]", "_");
    return name.substring(0, Math.min(name.length(), LONGEST_NAME));
  }

  static ObjectNode arguments(Denied denied) {
    return Json.MAPPER
        .createObjectNode()
        .put(
            NOTICE,
            "Countersign denied the tool call that you made here, by the rule %s, and it did not run. %s"
                .formatted(denied.rule(), denied.reason()));
  }

  /**
   * A harness answers such a call with "no such tool", which would mislead the model. This puts the
   * notice there instead, and returns whether the request has changed.
   */
  static boolean explainIn(ObjectNode request) {
    Map<String, String> notices = new HashMap<>();
    boolean changed = false;
    for (JsonNode item : Conversation.items(request)) {
      changed |= explain(item, notices);
      for (JsonNode block : item.path("content")) {
        changed |= explain(block, notices);
      }
      for (JsonNode call : item.path("tool_calls")) {
        note(Exact.text(call, "id"), call.path("function"), notices);
      }
    }
    return changed;
  }

  private static boolean explain(JsonNode part, Map<String, String> notices) {
    note(Exact.text(part, part.has("call_id") ? "call_id" : "id"), part, notices);
    return !notices.isEmpty()
        && part instanceof ObjectNode result
        && (replace(result, "tool_use_id", "content", notices)
            || replace(result, "call_id", "output", notices)
            || replace(result, "tool_call_id", "content", notices));
  }

  private static void note(String id, JsonNode call, Map<String, String> notices) {
    if (id.isEmpty() || !Exact.text(call, "name").startsWith(PREFIX)) {
      return;
    }
    JsonNode given = call.path(call.has("input") ? "input" : "arguments");
    JsonNode arguments = given.isString() ? Exact.object(given.stringValue()) : given;
    if (arguments != null && arguments.path(NOTICE).isString()) {
      notices.put(id, Exact.text(arguments, NOTICE));
    }
  }

  private static boolean replace(
      ObjectNode result, String id, String member, Map<String, String> notices) {
    // Some servers give each answer's calls the same ids, so a notice serves one result.
    String notice = result.has(member) ? notices.remove(Exact.text(result, id)) : null;
    if (notice != null) {
      result.put(member, notice);
    }
    return notice != null;
  }
}
