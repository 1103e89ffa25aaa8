package org.countersign.gateway;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.countersign.core.egress.Target;
import org.jspecify.annotations.Nullable;

/** Counts the bytes between one run and its hosts, and holds the run to its upload limit. */
final class Traffic {
  private final long limit;
  private final RunEvents events;
  private final AtomicLong offered = new AtomicLong();

  Traffic(@Nullable Long limit, RunEvents events) {
    this.limit = limit == null ? Long.MAX_VALUE : limit;
    this.events = events;
  }

  /** Whether the run has tried to send more than it may. From then on, it sends nothing. */
  boolean isOverLimit() {
    return offered.get() > limit;
  }

  String refusal() {
    return "The run has reached its upload limit of %d bytes. To let it send more, raise upload"
            .formatted(limit)
        + " under the bot's limits in the team file.";
  }

  Connection counted(Connection origin, Target target) {
    String host = target.toString();
    return new Connection(
        new Received(origin.in(), host), new Sent(origin, host), origin.sending(), origin.cut());
  }

  private final class Sent extends OutputStream {
    private final Connection origin;
    private final String host;

    Sent(Connection origin, String host) {
      this.origin = origin;
      this.host = host;
    }

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      // Booked before it is sent, so that parallel connections cannot pass the limit together.
      if (offered.addAndGet(length) > limit) {
        events.decided(host, false, refusal());
        origin.close();
        throw new IOException(refusal());
      }
      events.carried(host, length, 0);
      origin.out().write(bytes, offset, length);
    }
  }

  private final class Received extends InputStream {
    private final InputStream in;
    private final String host;

    Received(InputStream in, String host) {
      this.in = in;
      this.host = host;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int read = in.read(bytes, offset, length);
      if (read > 0) {
        events.carried(host, 0, read);
      }
      return read;
    }
  }
}
