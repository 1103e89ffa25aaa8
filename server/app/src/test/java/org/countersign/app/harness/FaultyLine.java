package org.countersign.app.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** Stands between a sandbox and its door, and fails once, at the first heartbeat. */
final class FaultyLine implements AutoCloseable {
  private static final Pattern HEARTBEAT = Pattern.compile("event: (keepalive|ping)");

  enum Fault {
    NONE,
    CUT,
    /** The connection stays open, and nothing more arrives. */
    SILENCE
  }

  final Path socket;
  final AtomicInteger requests = new AtomicInteger();
  private final Path door;
  private final AtomicReference<Fault> fault;
  private final ServerSocketChannel listener =
      ServerSocketChannel.open(StandardProtocolFamily.UNIX);

  FaultyLine(Path socket, Path door, Fault fault) throws IOException {
    this.socket = socket;
    this.door = door;
    this.fault = new AtomicReference<>(fault);
    listener.bind(UnixDomainSocketAddress.of(socket));
    Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw-rw-"));
    Thread.startVirtualThread(this::acceptAll);
  }

  private void acceptAll() {
    try {
      while (true) {
        SocketChannel bot = listener.accept();
        SocketChannel gateway = SocketChannel.open(UnixDomainSocketAddress.of(door));
        Thread.startVirtualThread(() -> copy(bot, gateway));
        Thread.startVirtualThread(() -> copy(gateway, bot));
      }
    } catch (IOException _) {
      // The test is over.
    }
  }

  private void copy(SocketChannel from, SocketChannel to) {
    try (from;
        to) {
      Fault met = Fault.NONE;
      for (ByteBuffer bytes = ByteBuffer.allocate(65_536);
          met != Fault.CUT && from.read(bytes) >= 0;
          bytes.clear()) {
        String text = new String(bytes.array(), 0, bytes.position(), UTF_8);
        if (text.startsWith("POST ")) {
          requests.incrementAndGet();
        }
        if (met == Fault.NONE) {
          to.write(bytes.flip());
          met = HEARTBEAT.matcher(text).find() ? fault.getAndSet(Fault.NONE) : met;
        }
      }
    } catch (IOException _) {
      // One side has hung up, and so the other is closed too.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
