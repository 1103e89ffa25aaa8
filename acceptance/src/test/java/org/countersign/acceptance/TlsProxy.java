package org.countersign.acceptance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;

/** Ends TLS on a loopback port, and passes the bytes on without a header of its own. */
public final class TlsProxy implements AutoCloseable {
  final int port = freePort();

  private final Path folder;
  private Process process;
  private String target;

  /** The folder holds {@code tls.pem} and {@code tls.key}. */
  TlsProxy(Path folder) {
    this.folder = folder;
  }

  public static int freePort() {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String url() {
    return "https://127.0.0.1:" + port;
  }

  void forwardTo(String hostAndPort) throws IOException {
    target = hostAndPort;
    open();
  }

  void open() throws IOException {
    process =
        new ProcessBuilder(
                "socat",
                "-d",
                "-d",
                "-lf",
                "socat-" + port + ".log",
                "OPENSSL-LISTEN:%d,bind=127.0.0.1,reuseaddr,fork,backlog=64,cert=tls.pem,key=tls.key,verify=0"
                    .formatted(port),
                "TCP:" + target)
            .directory(folder.toFile())
            .start();
    Installation.await("the proxy", this::listens);
  }

  private boolean listens() {
    try (Socket _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  @Override
  public void close() {
    if (process != null) {
      List<ProcessHandle> connections = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      connections.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
