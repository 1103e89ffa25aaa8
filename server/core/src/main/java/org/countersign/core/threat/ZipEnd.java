package org.countersign.core.threat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Keeps an archive's last bytes. ZipInputStream takes one that is cut between two files for whole.
 */
final class ZipEnd extends InputStream {
  private static final int SIGNATURE = 0x06054b50;
  private static final int COUNT_AT = 10;

  /** Stands for a number that only ZIP64 can hold. */
  private static final int MANY = 0xFFFF;

  private final InputStream in;
  private final byte[] last = new byte[22];

  ZipEnd(InputStream in) {
    this.in = in;
  }

  /** Reads the rest, and says whether it ends as an archive of so many files does. */
  boolean counts(int files) throws IOException {
    transferTo(OutputStream.nullOutputStream());
    ByteBuffer end = ByteBuffer.wrap(last).order(ByteOrder.LITTLE_ENDIAN);
    int counted = Short.toUnsignedInt(end.getShort(COUNT_AT));
    return end.getInt(0) == SIGNATURE && (counted == MANY || counted == (files & MANY));
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int read = in.read(bytes, offset, length);
    int kept = Math.clamp(read, 0, last.length);
    if (kept > 0) {
      System.arraycopy(last, kept, last, 0, last.length - kept);
      System.arraycopy(bytes, offset + read - kept, last, last.length - kept, kept);
    }
    return read;
  }
}
