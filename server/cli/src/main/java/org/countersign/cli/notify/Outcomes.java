package org.countersign.cli.notify;

import java.util.Map;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.notify.Sending;

/** Has the server make one attempt, and exits 0 only if it was delivered. */
final class Outcomes {
  private Outcomes() {}

  static int send(Invocation invocation, String path) {
    Sending delivery = ApiClient.of(invocation).post(path, Map.of(), Sending.class);
    boolean sent = delivery.state() == Sending.State.SENT;
    Output output = invocation.output();
    output.result(
        delivery,
        () ->
            output.line(
                sent
                    ? "Sent to %s.".formatted(delivery.to())
                    : ("Not delivered. " + delivery.problem()).strip()));
    return sent ? 0 : 1;
  }
}
