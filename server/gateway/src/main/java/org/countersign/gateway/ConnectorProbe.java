package org.countersign.gateway;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.node.ObjectNode;

/** Lists a connector's tools by the way that a run's calls take. It calls none of them. */
public final class ConnectorProbe {
  private static final int PATIENCE_SECONDS = 40;

  private ConnectorProbe() {}

  /**
   * Their definitions, by name.
   *
   * @throws Refusal if it is out of reach, or does not take the key
   */
  public static Map<String, ObjectNode> tools(Uplink uplink, ConnectorAccess access) {
    OpenSockets sockets = new OpenSockets();
    CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS).execute(sockets::close);
    RunEvents unheard = new Unheard();
    try (sockets) {
      return new McpClient(access, new Dialer(sockets, uplink), new Traffic(null, unheard), unheard)
          .tools();
    }
  }

  private static final class Unheard implements RunEvents {
    @Override
    public void decided(String hostAndPort, boolean allowed, String reason) {}

    @Override
    public Admission admit(ModelCall call) {
      return new Admission.Refused("This run has no model.");
    }
  }
}
