package org.countersign.cli.invocation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary file that only this user can read, deleted on closing. */
public record Scratch(Path path) implements AutoCloseable {
  public static Scratch create() throws IOException {
    return new Scratch(Files.createTempFile("countersign-", ".tmp"));
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }
}
