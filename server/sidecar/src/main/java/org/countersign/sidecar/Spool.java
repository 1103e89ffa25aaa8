package org.countersign.sidecar;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Output;
import org.jspecify.annotations.Nullable;

/** Keeps all that a run prints, write by write, for whichever server asks and however often. */
final class Spool implements Output {
  private final Path file;
  private final DataOutputStream out;
  private long writes;
  private @Nullable Ending ending;

  Spool(Path file) throws IOException {
    this.file = file;
    out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
  }

  @Override
  public synchronized void write(Stream stream, byte[] bytes) {
    try {
      out.writeBoolean(stream == Stream.OUT);
      out.writeInt(bytes.length);
      out.write(bytes);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    writes++;
    notifyAll();
  }

  synchronized void end(Ending last) {
    ending = last;
    notifyAll();
  }

  /** Sends the writes after the first {@code known} as they come, and returns the run's ending. */
  Ending replay(long known, Link link) throws IOException, InterruptedException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      for (long read = 0; ; read++) {
        Ending last = awaitMoreThan(read, link);
        if (last != null) {
          return last;
        }
        Link.Word word = in.readBoolean() ? Link.Word.OUT : Link.Word.ERR;
        byte[] bytes = in.readNBytes(in.readInt());
        if (read >= known) {
          link.send(word, bytes, 0, bytes.length);
        }
      }
    }
  }

  /** Null if there is more, and else the ending. */
  private synchronized @Nullable Ending awaitMoreThan(long read, Link link)
      throws IOException, InterruptedException {
    while (writes == read && ending == null) {
      if (!link.isOpen()) {
        throw new IOException("The link is closed.");
      }
      wait(1000);
    }
    return writes == read ? ending : null;
  }
}
