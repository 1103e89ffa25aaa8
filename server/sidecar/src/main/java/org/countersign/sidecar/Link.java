package org.countersign.sidecar;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The connection between a sidecar and the server that supervises its run. Both ends send signs of
 * life, so that each notices when the other, or the gateway between them, is gone.
 */
public final class Link implements AutoCloseable {
  private static final int LONGEST_FRAME = 8 << 20;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final Duration PULSE = Duration.ofSeconds(2);
  private static final int SILENCE_MILLIS = 15_000;

  /** What a frame says. Its position is its code on the wire, so new ones go last. */
  public enum Word {
    PULSE,
    /** From the sidecar, first: whether its command has been let go. */
    HELLO,
    /** To the sidecar: a {@link Preparation}. The files follow. */
    PREPARE,
    /** To the sidecar, after the files. From it, with a {@link Readiness}. */
    READY,
    /** To the sidecar: the limits and the launch. */
    GO,
    STARTED,
    REFUSED,
    /** To the sidecar: the number of writes that the server has. The others follow. */
    FOLLOW,
    OUT,
    ERR,
    /** From the sidecar: the ending. The files follow. */
    ENDED,
    /** A piece of a {@link TreeWriter} stream. */
    FILES,
    STOP,
    /** To the sidecar: the server has all that it needs. */
    RELEASE
  }

  private static final List<Word> WORDS = List.of(Word.values());

  /** Writes a frame's content. */
  public interface Content {
    void writeTo(DataOutputStream out) throws IOException;
  }

  /** One that was received. */
  public record Frame(Word word, DataInputStream content) {}

  private final SocketChannel channel;
  private final DataInputStream in;
  private final DataOutputStream out;

  public Link(SocketChannel channel) throws IOException {
    this.channel = channel;
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    channel.socket().setSoTimeout(SILENCE_MILLIS);
    in =
        new DataInputStream(
            new BufferedInputStream(channel.socket().getInputStream(), BUFFER_BYTES));
    out =
        new DataOutputStream(
            new BufferedOutputStream(channel.socket().getOutputStream(), BUFFER_BYTES + 8));
    Thread.ofPlatform().daemon().name("link-pulse").start(this::pulse);
  }

  public void send(Word word) throws IOException {
    send(word, new byte[0], 0, 0);
  }

  public void send(Word word, Content content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    content.writeTo(new DataOutputStream(bytes));
    send(word, bytes.toByteArray(), 0, bytes.size());
  }

  synchronized void send(Word word, byte[] bytes, int offset, int length) throws IOException {
    out.writeByte(WORDS.indexOf(word));
    out.writeInt(length);
    out.write(bytes, offset, length);
    out.flush();
  }

  /** The next frame that says something. One thread reads at a time. */
  public Frame receive() throws IOException {
    while (true) {
      int code = in.readUnsignedByte();
      int length = in.readInt();
      if (code >= WORDS.size() || length < 0 || length > LONGEST_FRAME) {
        throw new ProtocolException("A frame on the link makes no sense.");
      }
      byte[] content = new byte[length];
      in.readFully(content);
      if (WORDS.get(code) != Word.PULSE) {
        return new Frame(WORDS.get(code), new DataInputStream(new ByteArrayInputStream(content)));
      }
    }
  }

  /** Throws the other end's refusal, if that comes instead. */
  public DataInputStream expect(Word word) throws IOException {
    Frame frame = receive();
    if (frame.word() == Word.REFUSED) {
      throw Wire.refusal(frame.content());
    }
    if (frame.word() != word) {
      throw new ProtocolException(frame.word() + " came in the place of " + word);
    }
    return frame.content();
  }

  /** Sends what the content writes, of any length, as frames of files. */
  public void sendFiles(Content content) throws IOException {
    OutputStream frames =
        new OutputStream() {
          @Override
          public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            send(Word.FILES, bytes, offset, length);
          }
        };
    DataOutputStream buffered =
        new DataOutputStream(new BufferedOutputStream(frames, BUFFER_BYTES));
    content.writeTo(buffered);
    buffered.flush();
  }

  /** The other end of {@link #sendFiles}. Its reader has to know where the content ends. */
  public DataInputStream files() {
    return new DataInputStream(
        new InputStream() {
          private InputStream frame = nullInputStream();

          @Override
          public int read() throws IOException {
            return current().read();
          }

          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            return length == 0 ? 0 : current().read(bytes, offset, length);
          }

          private InputStream current() throws IOException {
            while (frame.available() == 0) {
              frame = expect(Word.FILES);
            }
            return frame;
          }
        });
  }

  private void pulse() {
    try {
      while (true) {
        LockSupport.parkNanos(PULSE.toNanos());
        send(Word.PULSE);
      }
    } catch (IOException gone) {
      close();
    }
  }

  public boolean isOpen() {
    return channel.isOpen();
  }

  @Override
  public void close() {
    Splice.close(channel);
  }
}
