package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.countersign.core.Sha256;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tells a request that a harness makes again after it has hung up. That need not be the same bytes:
 * Claude Code and Codex add the text that they had already received, and move their cache marks.
 *
 * @param resumed the digest that it would have without each such ending
 */
record Conversation(String digest, Set<String> resumed, boolean streamed) {
  private static final int LONGEST_ENDING = 64;
  private static final List<String> SETTING = List.of("model", "system", "instructions", "tools");

  static Conversation of(ObjectNode request, Endpoint endpoint) {
    MessageDigest hash = Sha256.running();
    boolean streamed = request.path("stream").asBoolean(false);
    // Only a stream of Messages can be served in the other form.
    hash.update((endpoint.name() + (streamed && endpoint != Endpoint.MESSAGES)).getBytes(UTF_8));
    SETTING.forEach(member -> add(hash, request.path(member)));
    List<JsonNode> items = items(request);
    int ending = items.size();
    while (ending > Math.max(1, items.size() - LONGEST_ENDING) && isTalk(items.get(ending - 1))) {
      ending--;
    }
    Set<String> resumed = new HashSet<>();
    String digest = hex(hash);
    for (int i = 0; i < items.size(); i++) {
      if (i >= ending && isModels(items.get(i)) && endpoint != Endpoint.CHAT) {
        resumed.add(digest);
      }
      hash.update(digest.getBytes(UTF_8));
      add(hash, items.get(i));
      digest = hex(hash);
    }
    return new Conversation(digest, resumed, streamed);
  }

  boolean repeats(Conversation earlier) {
    return (earlier.streamed || !streamed)
        && (digest.equals(earlier.digest) || resumed.contains(earlier.digest));
  }

  static List<JsonNode> items(ObjectNode request) {
    JsonNode items = request.path(request.has("messages") ? "messages" : "input");
    return items.isArray() ? items.valueStream().toList() : List.of(items);
  }

  private static boolean isModels(JsonNode item) {
    return Exact.text(item, "role").equals("assistant") || !item.has("role");
  }

  /** Neither a call that runs in the sandbox nor its result. */
  private static boolean isTalk(JsonNode item) {
    return !item.has("call_id")
        && item.path("content")
            .valueStream()
            .map(block -> Exact.text(block, "type"))
            .noneMatch(type -> type.equals("tool_use") || type.equals("tool_result"));
  }

  /** Of the values alone, so that a text is the same with or without a block around it. */
  private static void add(MessageDigest hash, JsonNode node) {
    if (node.isObject()) {
      node.forEachEntry((name, value) -> {
        boolean wrapping = name.equals("type") && Exact.text(node, name).equals("text");
        if (!wrapping && !name.equals("cache_control")) {
          add(hash, value);
        }
      });
    } else if (node.isArray()) {
      node.forEach(element -> add(hash, element));
    } else {
      hash.update(node.asString("").getBytes(UTF_8));
      hash.update((byte) 0xff);
    }
  }

  private static String hex(MessageDigest hash) {
    return HexFormat.of().formatHex(hash.digest());
  }
}
