package org.countersign.runner;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;

/** Removes what a run left behind, however it was made. */
public final class Folders {
  /** This many names of the greatest length still fit into a path. */
  private static final int MAX_DEPTH = 8;

  private Folders() {}

  /**
   * Deletes a folder, file or link, if it exists. Follows no link. No run may still write to it.
   *
   * @throws UncheckedIOException if something cannot be deleted
   */
  public static void delete(Path path) {
    try {
      if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
        Files.deleteIfExists(path);
        return;
      }
      Deque<Path> lifted = new ArrayDeque<>();
      open(path);
      empty(path, 0, path, lifted);
      while (!lifted.isEmpty()) {
        Path folder = lifted.pop();
        // Its parent's listing may have come upon it already.
        if (Files.exists(folder, NOFOLLOW_LINKS)) {
          empty(folder, 1, path, lifted);
          Files.delete(folder);
        }
      }
      Files.delete(path);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot delete " + path, e);
    }
  }

  /** Without links, also for a path that does not exist yet, as the home before the first start. */
  public static Path real(Path path) throws IOException {
    Path plain = path.toAbsolutePath().normalize();
    Path parent = plain.getParent();
    return parent == null || Files.exists(plain)
        ? plain.toRealPath()
        : real(parent).resolve(plain.getFileName());
  }

  /** What lies too deep is moved up to the top, so no path outgrows the kernel's limit. */
  private static void empty(Path folder, int depth, Path top, Deque<Path> lifted)
      throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
          open(entry);
          if (depth == MAX_DEPTH) {
            Path higher = top.resolve(UUID.randomUUID().toString());
            lifted.push(Files.move(entry, higher, StandardCopyOption.ATOMIC_MOVE));
            continue;
          }
          empty(entry, depth + 1, top, lifted);
        }
        Files.delete(entry);
      }
    }
  }

  private static void open(Path folder) throws IOException {
    if (!Files.isReadable(folder) || !Files.isWritable(folder) || !Files.isExecutable(folder)) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    }
  }
}
