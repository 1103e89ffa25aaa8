package org.countersign.app.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.Objects;

/**
 * Writes into somebody else's folders. Each file appears whole or not at all, and already has the
 * owner and access of its folder, so a server that runs as root locks nobody out.
 */
record OwnedFiles(Runnable afterWrite) {
  /** A fixed name, so that repeating a killed push reuses what it left. */
  static final String DRAFT = ".countersign-draft";

  /** What a file is to hold. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  void write(Path file, boolean executable, Content content) throws IOException {
    move(draft(file, executable, content), file);
  }

  /** Writes the content to disk beside the file. */
  Path draft(Path file, boolean executable, Content content) throws IOException {
    Path draft = emptyDraft(file);
    try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE)) {
      PosixFileAttributes old = Disk.stat(file);
      // A file that its owner keeps private stays so.
      int access = mode(old != null && old.isRegularFile() ? file : parent(file)) & 0664;
      adopt(draft, executable ? access | (access & 0444) >> 2 : access);
      content.writeTo(Channels.newOutputStream(channel));
      channel.force(true);
    }
    afterWrite.run();
    return draft;
  }

  void link(Path file, String target) throws IOException {
    Path draft = emptyDraft(file);
    Disk.createLink(draft, target);
    chown(draft);
    move(draft, file);
  }

  void folders(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      folders(parent(folder));
      Path draft = Files.createDirectory(emptyDraft(folder));
      adopt(draft, mode(parent(folder)) & 02775);
      move(draft, folder);
    }
  }

  void move(Path from, Path to) throws IOException {
    Files.move(from, to, ATOMIC_MOVE);
    try (FileChannel folder = FileChannel.open(parent(to), READ)) {
      folder.force(true);
    }
    afterWrite.run();
  }

  void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
    afterWrite.run();
  }

  private static void adopt(Path file, int mode) throws IOException {
    chown(file);
    Files.setAttribute(file, "unix:mode", mode, NOFOLLOW_LINKS);
  }

  private static void chown(Path file) throws IOException {
    for (String id : List.of("unix:gid", "unix:uid")) {
      try {
        Files.setAttribute(file, id, Files.getAttribute(parent(file), id), NOFOLLOW_LINKS);
      } catch (FileSystemException e) {
        // Only root may give a file away. Any other user writes here by the group's leave.
      }
    }
  }

  private static Path emptyDraft(Path file) throws IOException {
    Path draft = file.resolveSibling(DRAFT);
    Files.deleteIfExists(draft);
    return draft;
  }

  private static int mode(Path file) throws IOException {
    return (int) Files.getAttribute(file, "unix:mode");
  }

  static Path parent(Path file) {
    return Objects.requireNonNull(file.getParent());
  }
}
