package org.countersign.gateway;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.countersign.core.Refusal;
import org.countersign.core.egress.CompanyNetwork;
import org.countersign.core.egress.Resolver;

/** Opens a door for each run. It holds no thread, file or socket until the first is opened. */
public final class Gateway implements AutoCloseable {
  private final Uplink uplink;
  private final SocketFolder folder;
  private final Set<Door> doors = ConcurrentHashMap.newKeySet();
  private boolean closed;

  /** Dials directly, and trusts the public authorities. */
  public Gateway(Resolver resolver) {
    this(new Uplink(CompanyNetwork.NONE, resolver));
  }

  public Gateway(Uplink uplink) {
    this(uplink, Path.of(System.getProperty("java.io.tmpdir")));
  }

  Gateway(Uplink uplink, Path temporaryFolder) {
    this.uplink = uplink;
    this.folder = new SocketFolder(temporaryFolder);
  }

  /** The door serves from now until it is closed. */
  public synchronized Door open(RunAccess access, RunEvents events, Guard guard) {
    if (closed) {
      throw Refusal.unavailable(
          "gateway-closed", "The server is stopping.", "Try again once it is up.");
    }
    OpenSockets sockets = new OpenSockets();
    Dialer dialer = new Dialer(sockets, uplink);
    ModelAccess model = access.model();
    Traffic traffic = new Traffic(access.upload(), events);
    Map<String, ToolServer> tools = new HashMap<>(access.tools());
    for (ConnectorAccess.OfRun connector : access.connectors()) {
      McpClient client = new McpClient(connector.way(), dialer, traffic, events);
      tools.put(
          connector.given().name(), new RemoteConnector(connector.given(), client, guard, events));
    }
    Router router =
        new Router(
            new EgressProxy(access.hosts(), dialer, traffic, events),
            model == null ? null : new ModelProxy(model, dialer, events, guard),
            new McpEndpoint(tools));
    try {
      Door door = new Door(folder.newSocketPath(), sockets, router, doors::remove);
      doors.add(door);
      door.start();
      return door;
    } catch (IOException e) {
      sockets.close();
      throw Refusal.unavailable(
          "gateway-socket",
          "The gateway cannot make a socket for the run: " + e.getMessage() + ".",
          "Check that the server may write to the temporary folder, and that it has room.",
          e);
    }
  }

  /** Closes every door. */
  @Override
  public synchronized void close() {
    closed = true;
    List.copyOf(doors).forEach(Door::close);
    folder.close();
  }
}
