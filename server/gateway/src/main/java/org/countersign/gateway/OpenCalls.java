package org.countersign.gateway;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.countersign.core.Refusal;
import tools.jackson.databind.node.ObjectNode;

/**
 * A run's calls of tools whose outcome no client has got yet. A client that asks again, as after a
 * lost connection, joins the first call, so that a person is asked once and the call is made once.
 */
final class OpenCalls {
  static final int MOST = 16;

  /** Two are the same if their arguments are, in whatever order. */
  record Call(ToolServer server, String tool, ObjectNode arguments) {}

  private final Map<Call, CompletableFuture<ObjectNode>> open = new LinkedHashMap<>();

  /** It runs apart from any connection, so that none can cut it off halfway. */
  synchronized CompletableFuture<ObjectNode> join(Call call) throws Declined {
    CompletableFuture<ObjectNode> result = open.get(call);
    if (result != null) {
      return result;
    }
    if (open.size() >= MOST) {
      open.remove(
          open.entrySet().stream()
              .filter(each -> each.getValue().isDone())
              .findFirst()
              .orElseThrow(() ->
                  new Declined(
                      503, "This run has too many calls of tools open. Wait for one to end."))
              .getKey());
    }
    result = CompletableFuture.supplyAsync(() -> made(call), Thread::startVirtualThread);
    open.put(call, result);
    return result;
  }

  /** From now on, the same call is a new one. */
  synchronized void forget(Call call, CompletableFuture<ObjectNode> result) {
    open.remove(call, result);
  }

  synchronized void keep(Call call, CompletableFuture<ObjectNode> result) {
    open.putIfAbsent(call, result);
  }

  private static ObjectNode made(Call call) {
    try {
      return call.server().call(call.tool(), call.arguments().deepCopy());
    } catch (Refusal refusal) {
      return ToolServer.text(refusal.getMessage(), true);
    } catch (RuntimeException e) {
      System.getLogger(OpenCalls.class.getName())
          .log(System.Logger.Level.WARNING, "A call of a tool failed", e);
      return ToolServer.text("The gateway failed. The server's log has the cause.", true);
    }
  }
}
