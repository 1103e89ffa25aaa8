package org.countersign.app.imports;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.IntFunction;

/** Bytes that are stored in chunks, each fetched when it is needed. */
final class ChunkStream extends InputStream {
  private final IntFunction<Optional<byte[]>> chunks;
  private ByteArrayInputStream chunk = new ByteArrayInputStream(new byte[0]);
  private int next;

  /** {@code chunks} gives each by its position from 0, and nothing after the last. */
  ChunkStream(IntFunction<Optional<byte[]>> chunks) {
    this.chunks = chunks;
  }

  @Override
  public int read() {
    return hasMore() ? chunk.read() : -1;
  }

  @Override
  public int read(byte[] bytes, int from, int length) {
    return hasMore() ? chunk.read(bytes, from, length) : -1;
  }

  private boolean hasMore() {
    while (chunk.available() == 0) {
      Optional<byte[]> found = chunks.apply(next++);
      if (found.isEmpty()) {
        return false;
      }
      chunk = new ByteArrayInputStream(found.get());
    }
    return true;
  }
}
