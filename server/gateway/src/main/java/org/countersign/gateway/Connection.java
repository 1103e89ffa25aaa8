package org.countersign.gateway;

import java.io.Closeable;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * A socket of any kind. Reads and writes block, which is what slows a fast sender down.
 *
 * @param sending closing it tells the other side that no more will be sent
 * @param cut ends the connection at once, from any thread
 */
record Connection(InputStream in, OutputStream out, Closeable sending, Runnable cut)
    implements AutoCloseable {
  @Override
  public void close() {
    cut.run();
  }
}
