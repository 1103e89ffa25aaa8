package org.countersign.sidecar;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.countersign.runner.Folders;
import org.jspecify.annotations.Nullable;

/**
 * Makes a folder equal to what a {@link TreeWriter} wrote. Whatever the stream says, nothing is
 * written outside the folder or through a link, and no file gets a set-id bit.
 */
public final class TreeReader {
  private static final long ENTRY_BYTES = 4096;
  private static final int OWNER_WRITES = 0600;

  private final DataInputStream in;
  private final @Nullable Stamps arrived;
  private final boolean keepsTimes;
  private final byte[] buffer = new byte[1 << 16];
  private long room;

  /** For what a run hands back. Each file that it changed gets the present time. */
  public TreeReader(DataInputStream in, long mostBytes) {
    this(in, null, false, mostBytes);
  }

  /** For what goes into a pod. Files keep their times, and are noted. */
  TreeReader(DataInputStream in, Stamps arrived) {
    this(in, arrived, true, Long.MAX_VALUE);
  }

  private TreeReader(DataInputStream in, @Nullable Stamps arrived, boolean keepsTimes, long room) {
    this.in = in;
    this.arrived = arrived;
    this.keepsTimes = keepsTimes;
    this.room = room;
  }

  /** For a folder that was stored, and whose size is known. */
  public static TreeReader keepingTimes(DataInputStream in, long bytes, int mostEntries) {
    return new TreeReader(in, null, true, bytes + mostEntries * ENTRY_BYTES);
  }

  /**
   * Reads one folder.
   *
   * @throws FileSystemException if the files cannot be kept, as opposed to a broken stream
   */
  public void read(Path folder) throws IOException {
    try {
      children(folder.toAbsolutePath(), 0);
    } catch (UncheckedIOException | IllegalArgumentException e) {
      throw new FileSystemException(null, null, e.getMessage());
    }
  }

  private void children(Path folder, int depth) throws IOException {
    if (depth > TreeWriter.DEEPEST) {
      throw new FileSystemException(null, null, "folders are nested too deep");
    }
    Set<Path> stale = new HashSet<>();
    try (DirectoryStream<Path> present = Files.newDirectoryStream(folder)) {
      present.forEach(stale::add);
    }
    String prefix = folder.toUri().toString();
    for (int kind = in.readByte(); kind != TreeWriter.END; kind = in.readByte()) {
      Path path = child(folder, prefix, in.readUTF());
      boolean present = stale.remove(path);
      if (kind == TreeWriter.UNCHANGED) {
        continue;
      }
      take(ENTRY_BYTES);
      if (present && !(kind == TreeWriter.FOLDER && Files.isDirectory(path, NOFOLLOW_LINKS))) {
        Folders.delete(path);
        present = false;
      }
      // Each of these fails on a name that came twice, and so on a link that came first.
      switch (kind) {
        case TreeWriter.FOLDER -> children(present ? path : Files.createDirectory(path), depth + 1);
        case TreeWriter.LINK -> note(Files.createSymbolicLink(path, Path.of(in.readUTF())));
        case TreeWriter.FILE -> file(path);
        default -> throw new ProtocolException("An entry is of no known kind.");
      }
    }
    stale.forEach(Folders::delete);
  }

  private static Path child(Path folder, String prefix, String name) throws IOException {
    Path path = Path.of(URI.create(prefix + name));
    String last = String.valueOf(path.getFileName());
    if (!folder.equals(path.getParent()) || last.equals(".") || last.equals("..")) {
      throw new FileSystemException(null, null, "a name leads out of its folder");
    }
    return path;
  }

  private void file(Path path) throws IOException {
    int mode = in.readUnsignedShort() & 0777;
    long micros = in.readLong();
    content(path);
    Files.setAttribute(path, "unix:mode", mode | OWNER_WRITES);
    if (keepsTimes) {
      Files.setLastModifiedTime(path, FileTime.from(micros, TimeUnit.MICROSECONDS));
    }
    note(path);
  }

  void content(Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
      for (int count = in.readInt(); count != 0; count = in.readInt()) {
        if (count < 0 || count > buffer.length) {
          throw new ProtocolException("A piece of a file has no sensible length.");
        }
        take(count);
        in.readFully(buffer, 0, count);
        try {
          out.write(buffer, 0, count);
        } catch (IOException full) {
          throw new FileSystemException(null, null, full.getMessage());
        }
      }
    }
  }

  private void note(Path path) throws IOException {
    if (arrived != null) {
      arrived.add(path);
    }
  }

  private void take(long bytes) throws FileSystemException {
    room -= bytes;
    if (room < 0) {
      throw new FileSystemException(null, null, "they are larger than the run's disk");
    }
  }
}
