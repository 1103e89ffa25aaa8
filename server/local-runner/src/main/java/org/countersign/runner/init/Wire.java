package org.countersign.runner.init;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The frames on init's socket, as {@code wire.h} has them. One thread reads, and one writes. */
final class Wire implements AutoCloseable {
  static final int VERSION = 1;

  static final byte HELLO = 'H';
  static final byte FAILED = 'X';
  static final byte RUNNING = 'R';
  static final byte OUT = '1';
  static final byte ERR = '2';
  static final byte ENDING = 'E';

  static final byte FILTER = 'F';
  static final byte LAUNCH = 'L';
  static final byte STOP = 'S';

  private static final int HEAD_BYTES = 5;
  private static final int LONGEST_FRAME = 32_768;

  record Frame(byte type, ByteBuffer body) {
    boolean holdsTwoNumbers() {
      return body.remaining() == 2 * Integer.BYTES;
    }
  }

  private final SocketChannel channel;

  Wire(SocketChannel channel) {
    this.channel = channel;
  }

  Frame receive() throws IOException {
    ByteBuffer head = read(HEAD_BYTES);
    byte type = head.get();
    int length = head.getInt();
    if (length < 0 || length > LONGEST_FRAME) {
      throw new IOException("init sent a frame that is too long");
    }
    return new Frame(type, read(length));
  }

  /** Closes the socket if no frame comes in time. */
  Frame receive(Duration patience) throws IOException {
    CompletableFuture<Boolean> inTime = new CompletableFuture<>();
    var _ =
        inTime
            .completeOnTimeout(false, patience.toMillis(), MILLISECONDS)
            .thenAccept(answered -> {
              if (!answered) {
                close();
              }
            });
    try {
      return receive();
    } catch (IOException e) {
      throw inTime.isDone() ? new IOException("init did not answer in time", e) : e;
    } finally {
      inTime.complete(true);
    }
  }

  void send(byte type, byte[] body) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(HEAD_BYTES + body.length);
    frame.put(type).putInt(body.length).put(body).flip();
    while (frame.hasRemaining()) {
      channel.write(frame);
    }
  }

  private ByteBuffer read(int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes) < 0) {
        throw new EOFException("init is gone");
      }
    }
    return bytes.flip();
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      // The descriptor is released all the same.
    }
  }
}
