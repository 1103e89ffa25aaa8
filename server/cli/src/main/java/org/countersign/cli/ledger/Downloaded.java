package org.countersign.cli.ledger;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Map;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;

/** A download in a file beside its target, which it replaces in one step or not at all. */
public final class Downloaded implements AutoCloseable {
  private final Invocation invocation;
  private final String name;
  private final Path target;
  private final Path part;
  private long lines;

  Downloaded(Invocation invocation, String name) {
    this.invocation = invocation;
    this.name = name;
    try {
      Path typed = invocation.resolve(name);
      target = Files.exists(typed) ? typed.toRealPath() : typed;
      if (name.equals("-") || (Files.exists(target) && !Files.isRegularFile(target))) {
        throw Refusal.badInput(
            "file-unwritable", "%s is not a plain file.".formatted(name), "Name a file.");
      }
      part = Files.createTempFile(target.getParent(), ".countersign-", ".part");
    } catch (IOException e) {
      throw UserFiles.unwritable(name, e);
    }
    // For Ctrl-C, after which nothing is closed.
    part.toFile().deleteOnExit();
  }

  /** Fetches it into the named file, and says so. */
  public static void save(Invocation invocation, ApiClient api, String path, String name)
      throws IOException {
    try (Downloaded file = new Downloaded(invocation, name)) {
      file.fetch(api, path);
      Output output = invocation.output();
      output.result(
          Map.of("file", file.keep().toString()), () -> output.line("Wrote " + name + "."));
    }
  }

  /** Fetches it, and returns the number of its lines. */
  long fetch(ApiClient api, String path) {
    Ticker ticker = new Ticker(invocation.output());
    try (FileChannel file = FileChannel.open(part, StandardOpenOption.WRITE)) {
      api.download(path, new Counting(file, ticker));
      file.force(true);
    } catch (IOException e) {
      throw UserFiles.unwritable(name, e);
    }
    return lines;
  }

  InputStream read() throws IOException {
    return Files.newInputStream(part);
  }

  Path keep() {
    try {
      return Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw UserFiles.unwritable(name, e);
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(part);
  }

  private final class Counting extends OutputStream {
    private final OutputStream file;
    private final Ticker ticker;
    private long written;

    Counting(FileChannel channel, Ticker ticker) {
      this.file = Channels.newOutputStream(channel);
      this.ticker = ticker;
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
      try {
        file.write(bytes, from, count);
      } catch (IOException e) {
        // The client would take an IOException for the server's fault.
        throw UserFiles.unwritable(name, e);
      }
      for (int at = from; at < from + count; at++) {
        lines += bytes[at] == '\n' ? 1 : 0;
      }
      written += count;
      ticker.tick(
          () -> String.format(Locale.ROOT, "Received %,d lines, %,d MiB", lines, written >> 20));
    }
  }
}
