package org.countersign.app.keys;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Writes files that only their owner can read, and that a crash cannot leave half-written. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Makes the folder and those above it. When it returns, they are on disk. */
  public static void createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Path parent = Objects.requireNonNull(folder.toAbsolutePath().getParent());
      createFolder(parent);
      Files.createDirectories(folder, asFileAttribute(fromString("rwx------")));
      sync(parent);
    }
  }

  /** When it returns, the file is on disk. After a crash it is whole: the old one or the new. */
  public static void write(Path folder, String name, byte[] content) throws IOException {
    Path draft =
        Files.createTempFile(folder, ".", ".tmp", asFileAttribute(fromString("rw-------")));
    try {
      try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
        out.write(content);
        out.getFD().sync();
      }
      Files.move(draft, folder.resolve(name), ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    sync(folder);
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder, READ)) {
      channel.force(true);
    }
  }
}
