package org.countersign.app.sandbox;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.Set;

/** Adds up what a bot left in a folder. It follows no link, and a sparse file counts in full. */
final class FolderSize extends SimpleFileVisitor<Path> {
  static final int MOST_ENTRIES = 500_000;
  private static final int DEEPEST = 100;

  /** The folder is too much to copy, whatever its size. */
  static final class Unwieldy extends IOException {
    private static final long serialVersionUID = 1L;

    Unwieldy() {
      super(
          String.format(
              Locale.ROOT,
              "it has more than %,d files and folders, or more than %d levels",
              MOST_ENTRIES,
              DEEPEST));
    }
  }

  private long bytes;
  private int entries;

  private FolderSize() {}

  static long of(Path folder) throws IOException {
    FolderSize size = new FolderSize();
    Files.walkFileTree(folder, Set.of(), DEEPEST + 1, size);
    return size.bytes;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes found)
      throws IOException {
    return counted();
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes found) throws IOException {
    // The walk hands a folder over as a file where it goes no deeper.
    if (found.isDirectory()) {
      throw new Unwieldy();
    }
    bytes += Math.min(found.size(), Long.MAX_VALUE - bytes);
    return counted();
  }

  private FileVisitResult counted() throws Unwieldy {
    if (++entries > MOST_ENTRIES) {
      throw new Unwieldy();
    }
    return FileVisitResult.CONTINUE;
  }
}
