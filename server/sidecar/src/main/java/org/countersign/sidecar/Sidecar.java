package org.countersign.sidecar;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.runner.init.Init;

/** The sidecar's process. Its arguments are the gateway's address and port, or {@code rehearse}. */
public final class Sidecar {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final int BACKLOG = 256;
  private static final Duration REDIAL = Duration.ofMillis(250);

  /** Within the pod's grace period, which starts when the bot's container is killed. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(25);

  private Sidecar() {}

  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    if (arguments[0].equals("rehearse")) {
      Rehearsal.run();
      return;
    }
    ServerSocketChannel forBot = listen(SandboxPaths.GATEWAY_PORT);
    FutureTask<Init> init = awaitInit(listen(PodLayout.INIT_PORT));
    GatewayLine gateway =
        new GatewayLine(
            new InetSocketAddress(
                InetAddress.ofLiteral(arguments[0]), Integer.parseInt(arguments[1])),
            Files.readString(Path.of(PodLayout.TOKEN_FOLDER, PodLayout.TOKEN)));
    Thread.ofPlatform().daemon().start(() -> gateway.relay(forBot));
    PodRun run =
        new PodRun(
            new PodRun.Places(
                Path.of(PodLayout.FILES),
                Path.of(PodLayout.STANDARD_INPUT),
                Path.of(PodLayout.FILES, "output")),
            gateway,
            init);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              try {
                run.awaitRelease(LAST_WORDS);
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            }));
    serve(run, gateway);
    init.get().close();
    // A native sidecar that ended would be started again.
    Thread.currentThread().join();
  }

  static ServerSocketChannel listen(int port) throws IOException {
    return ServerSocketChannel.open().bind(new InetSocketAddress(LOOPBACK, port), BACKLOG);
  }

  /** The listener is closed before any bot runs, so none can speak in the init's place. */
  static FutureTask<Init> awaitInit(ServerSocketChannel listener) {
    FutureTask<Init> init =
        new FutureTask<>(() -> {
          SocketChannel first;
          try (listener) {
            first = listener.accept();
          }
          return Init.greet(first);
        });
    Thread.ofPlatform().daemon().start(init);
    return init;
  }

  static void serve(PodRun run, GatewayLine gateway)
      throws InterruptedException, ExecutionException {
    String lastFault = "";
    while (!run.isReleased()) {
      try (Link link = new Link(gateway.dial(Greeting.Purpose.LINK))) {
        run.serve(link);
      } catch (IOException e) {
        if (!e.toString().equals(lastFault)) {
          lastFault = e.toString();
          System.err.println("No link to the server, so the sidecar dials again: " + lastFault);
        }
        LockSupport.parkNanos(REDIAL.toNanos());
      }
    }
  }
}
