package org.countersign.gateway;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.core.Refusal;
import org.countersign.core.connector.Definitions;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.connector.ToolState;
import org.countersign.core.guard.ConnectorCall;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One run's use of a remote connector. A call goes out only as the guard has heard it. */
final class RemoteConnector implements ToolServer {
  /** Hints are not among them, since a harness might go by them. */
  private static final List<String> SHOWN_MEMBERS =
      List.of("name", "title", "description", "inputSchema", "outputSchema");

  private static final List<String> RESULT_MEMBERS =
      List.of("content", "structuredContent", "isError");

  private final GivenConnector given;
  private final McpClient client;
  private final Guard guard;
  private final RunEvents events;
  private final MarkedOrders marks;

  /** For good: the model may have read the other definition. */
  private final Set<String> changed = ConcurrentHashMap.newKeySet();

  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  RemoteConnector(GivenConnector given, McpClient client, Guard guard, RunEvents events) {
    this.given = given;
    this.client = client;
    this.guard = guard;
    this.events = events;
    marks =
        new MarkedOrders(rule ->
            events.withheld(
                "The scanner found %s in a text of the connector %s. The bot was told that it is no order."
                    .formatted(rule.word(), given.name())));
  }

  /** One that is down has none, and the run goes on without it. */
  @Override
  public List<ObjectNode> tools() {
    try {
      return client.tools().entrySet().stream()
          .filter(tool -> given.gives(tool.getKey(), stateOf(tool.getKey(), tool.getValue())))
          .map(tool -> marks.in(tool.getValue().retain(SHOWN_MEMBERS)))
          .toList();
    } catch (Refusal refusal) {
      events.withheld(
          "The connector %s offers no tools. %s".formatted(given.name(), refusal.getMessage()));
      return List.of();
    }
  }

  @Override
  public ObjectNode call(String tool, ObjectNode arguments) {
    try {
      return marks.in(attempt(tool, arguments));
    } catch (Refusal refusal) {
      // It may quote the connector's own error.
      return marks.in(ToolServer.text(refusal.getMessage(), true));
    }
  }

  private ObjectNode attempt(String tool, ObjectNode arguments) {
    if (!Definitions.NAME.matcher(tool).matches()) {
      return ToolServer.text("That is not the name of a tool.", true);
    }
    ObjectNode definition = client.tools().get(tool);
    Guard.Hearing hearing =
        guard.hear(new ConnectorCall(given, tool, stateOf(tool, definition), arguments.deepCopy()));
    if (outcome(hearing.ruling()) instanceof Ruling.Denied(var rule, var reason)) {
      return ToolServer.text(
          "The call was denied by the rule %s, and it was not sent. %s".formatted(rule, reason),
          true);
    }
    // This also renews a session that has lapsed in the wait.
    if (hearing.ruling() instanceof Ruling.Held
        && !Objects.equals(definition, client.tools().get(tool))) {
      return ToolServer.text("The tool changed while the call waited, so it was not sent.", true);
    }
    if (!hearing.send().getAsBoolean()) {
      return ToolServer.text("The run is over, so the call was not sent.", true);
    }
    return send(tool, arguments);
  }

  private ObjectNode send(String tool, ObjectNode arguments) {
    try {
      return client.call(tool, arguments).asObject().retain(RESULT_MEMBERS);
    } catch (Refusal refusal) {
      String note =
          "A call of the connector %s failed, and may have taken effect all the same. %s"
              .formatted(given.name(), refusal.getMessage());
      events.withheld(note);
      return ToolServer.text(note, true);
    }
  }

  @Override
  public void end() {
    ended.complete(null);
  }

  private ToolState stateOf(String tool, @Nullable ObjectNode definition) {
    ToolState state =
        ToolState.of(
            given.pins().get(tool), definition == null ? null : Definitions.digest(definition));
    if (state == ToolState.CHANGED && changed.add(tool)) {
      events.withheld(
          "The tool %s of the connector %s has changed since it was pinned."
              .formatted(tool, given.name()));
    }
    return changed.contains(tool) ? ToolState.CHANGED : state;
  }

  private Ruling.Final outcome(Ruling ruling) {
    return switch (ruling) {
      case Ruling.Final last -> last;
      case Ruling.Held(var held) -> {
        var _ = ended.thenRun(() -> held.cancel(false));
        yield held.handle((last, _) -> last == null ? Denials.NO_RULING : last).join();
      }
    };
  }
}
