package org.countersign.gateway;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.countersign.core.Refusal;
import org.countersign.core.egress.Resolver;

/** Opens a door for each run. It holds no thread, file or socket until the first is opened. */
public final class Gateway implements AutoCloseable {
  private final Resolver resolver;
  private final Supplier<SSLContext> tls;
  private final SocketFolder folder;
  private final Set<Door> doors = ConcurrentHashMap.newKeySet();
  private boolean closed;

  /** Uses the machine's DNS. */
  public Gateway() {
    this(Gateway::lookUp);
  }

  public Gateway(Resolver resolver) {
    this(resolver, new JdkTrust(), Path.of(System.getProperty("java.io.tmpdir")));
  }

  Gateway(Resolver resolver, Supplier<SSLContext> tls, Path temporaryFolder) {
    this.resolver = resolver;
    this.tls = tls;
    this.folder = new SocketFolder(temporaryFolder);
  }

  /** The door serves from now until it is closed. */
  public synchronized Door open(RunAccess access, RunEvents events) {
    if (closed) {
      throw Refusal.unavailable(
          "gateway-closed", "The server is stopping.", "Try again once it is up.");
    }
    OpenSockets sockets = new OpenSockets();
    Dialer dialer = new Dialer(sockets, tls);
    ModelAccess model = access.model();
    Router router =
        new Router(
            new EgressProxy(access.hosts(), resolver, dialer, events),
            model == null ? null : new ModelProxy(model, resolver, dialer, events));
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

  private static List<InetAddress> lookUp(String name) {
    try {
      return List.of(InetAddress.getAllByName(name));
    } catch (UnknownHostException e) {
      return List.of();
    }
  }
}
