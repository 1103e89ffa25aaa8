package org.countersign.sidecar;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.SocketChannel;

/** Joins two connections. One side may finish sending, and still get the other's whole answer. */
public final class Splice {
  private static final int BUFFER_BYTES = 32_768;

  private Splice() {}

  /** Returns once both directions have ended, and has then closed both connections. */
  public static void join(SocketChannel one, SocketChannel other) {
    Thread back = Thread.ofVirtual().start(() -> pump(other, one));
    try {
      pump(one, other);
      back.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      close(one);
      close(other);
    }
  }

  private static void pump(SocketChannel from, SocketChannel to) {
    ByteBuffer bytes = ByteBuffer.allocate(BUFFER_BYTES);
    try {
      while (from.read(bytes.clear()) >= 0) {
        for (bytes.flip(); bytes.hasRemaining(); ) {
          to.write(bytes);
        }
      }
      to.shutdownOutput();
    } catch (IOException cut) {
      close(from);
      close(to);
    }
  }

  public static void close(Channel channel) {
    try {
      channel.close();
    } catch (IOException ignored) {
      // It is unusable either way.
    }
  }
}
