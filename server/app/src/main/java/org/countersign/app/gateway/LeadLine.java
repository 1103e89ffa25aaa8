package org.countersign.app.gateway;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.gateway.Guard;
import org.countersign.gateway.Ruling;
import org.countersign.gateway.ToolServer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A lead's tools, as a gateway in any process serves them. It carries nothing out, and names no
 * person: the server that runs the turn knows for whom it is.
 */
public final class LeadLine implements ToolServer {
  /** The name of the lead's one MCP server. */
  public static final String NAME = "countersign";

  static final int MOST_CALLS = 100;

  private static final Duration POLL = Duration.ofMillis(25);
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** As Claude Code names such a tool, and as Codex does. */
  private static final Pattern OWN = Pattern.compile("mcp__" + NAME + "(__|\\.|__\\.)\\w+");

  /** Whatever its harness offers, no other call of its model reaches the sandbox. */
  static final Guard GUARD =
      call ->
          OWN.matcher(call.name()).matches()
              ? Ruling.ALLOWED
              : new Ruling.Denied("lead-tools-only", "A lead has no tools but the server's.");

  private final LeadCalls calls;
  private final Predicate<Tx> goesOn;
  private final AtomicInteger asked = new AtomicInteger();

  LeadLine(LeadCalls calls, Predicate<Tx> goesOn) {
    this.calls = calls;
    this.goesOn = goesOn;
  }

  @Override
  public List<ObjectNode> tools() {
    return ask(null, Json.MAPPER.createObjectNode())
        .path("tools")
        .valueStream()
        .map(JsonNode::asObject)
        .toList();
  }

  @Override
  public ObjectNode call(String tool, ObjectNode arguments) {
    return ask(tool, arguments).asObject();
  }

  private JsonNode ask(@Nullable String tool, JsonNode arguments) {
    if (asked.incrementAndGet() > MOST_CALLS) {
      throw Refusal.refused(
          "too-many-calls",
          "A lead may call %d tools for one message.".formatted(MOST_CALLS),
          "Answer with what you know.");
    }
    LeadCalls.Call call = new LeadCalls.Call(UUID.randomUUID(), tool, arguments);
    calls.ask(call, goesOn);
    for (long looks = PATIENCE.dividedBy(POLL); looks > 0; looks--) {
      LockSupport.parkNanos(POLL.toNanos());
      Optional<JsonNode> answer = calls.answerTo(call, goesOn);
      if (answer.isPresent()) {
        return answer.get();
      }
    }
    throw Refusal.unavailable("tool-unanswered", "No server has answered the call.", "");
  }
}
