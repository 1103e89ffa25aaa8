package org.countersign.core.threat;

import java.io.IOException;
import java.io.InputStream;
import org.countersign.core.Refusal;

/** A stream that refuses more than so many bytes, and does not close what it reads from. */
public final class Capped extends InputStream {
  /** Called after each read, with the bytes so far. It may throw. */
  @FunctionalInterface
  interface Watch {
    void read(long bytes);
  }

  private final InputStream in;
  private final long most;
  private final String what;
  private final Watch watch;
  private long count;

  public Capped(InputStream in, long most, String what) {
    this(in, most, what, _ -> {});
  }

  Capped(InputStream in, long most, String what, Watch watch) {
    this.in = in;
    this.most = most;
    this.what = what;
    this.watch = watch;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int read = in.read(bytes, offset, length);
    count += Math.max(read, 0);
    if (count > most) {
      throw Refusal.tooLarge(
          "feed-too-large",
          "%s is larger than the limit of %d bytes.".formatted(what, most),
          "Check that it comes from the right source.");
    }
    watch.read(count);
    return read;
  }
}
