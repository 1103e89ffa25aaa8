package org.countersign.app.sandbox;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.store.Tx;
import org.countersign.core.Sha256;
import org.countersign.sidecar.TreeReader;
import org.countersign.sidecar.TreeWriter;

/** Turns a folder into rows and back, with one chunk in memory at a time. */
final class KeptChunks {
  private static final int CHUNK_BYTES = 1 << 20;

  private KeptChunks() {}

  /** Returns the digest of what it wrote. */
  static String write(Tx tx, UUID version, Path folder) {
    Writing chunks = new Writing(tx, version);
    DataOutputStream out = new DataOutputStream(new BufferedOutputStream(chunks, CHUNK_BYTES));
    try {
      new TreeWriter(out).write(folder);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return HexFormat.of().formatHex(chunks.digest.digest());
  }

  /**
   * False if the version is gone. If it throws, what the folder holds must not be used.
   *
   * @param bytes the size of its files
   */
  static boolean read(Tx tx, UUID version, String digest, long bytes, Path into) {
    // A cursor goes on seeing the rows that were there when it was opened.
    tx.update(
        "declare chunks no scroll cursor for select chunk from kept_chunk where version = ? order by position",
        version);
    Reading chunks = new Reading(tx);
    if (!chunks.fill()) {
      return false;
    }
    try {
      TreeReader.keepingTimes(new DataInputStream(chunks), bytes, FolderSize.MOST_ENTRIES)
          .read(into);
      if (!HexFormat.of().formatHex(chunks.digest.digest()).equals(digest)) {
        throw new IOException("Its chunks were altered in the database.");
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each write is a row. */
  private static final class Writing extends OutputStream {
    private final MessageDigest digest = Sha256.running();
    private final Tx tx;
    private final UUID version;
    private int position;

    Writing(Tx tx, UUID version) {
      this.tx = tx;
      this.version = version;
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      digest.update(bytes, offset, length);
      tx.update(
          "insert into kept_chunk (version, position, chunk) values (?, ?, ?)",
          version,
          position++,
          Arrays.copyOfRange(bytes, offset, offset + length));
    }
  }

  private static final class Reading extends InputStream {
    private final MessageDigest digest = Sha256.running();
    private final Tx tx;
    private ByteArrayInputStream chunk = new ByteArrayInputStream(new byte[0]);

    Reading(Tx tx) {
      this.tx = tx;
    }

    /** False at the end. */
    boolean fill() {
      while (chunk.available() == 0) {
        Optional<byte[]> next = tx.first("fetch next from chunks", row -> row.getBytes(1));
        if (next.isEmpty()) {
          return false;
        }
        digest.update(next.get());
        chunk = new ByteArrayInputStream(next.get());
      }
      return true;
    }

    @Override
    public int read() {
      return fill() ? chunk.read() : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
      return fill() ? chunk.read(bytes, offset, length) : -1;
    }
  }
}
