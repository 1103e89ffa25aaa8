package org.countersign.sidecar;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Writes a folder as a stream for {@link TreeReader}: each entry's kind and name, and a file's
 * mode, time and bytes. It follows no link, and leaves out pipes, sockets and devices. Kept storage
 * lies in the database in this form, so it may only be added to.
 */
public final class TreeWriter {
  static final int FOLDER = 1;
  static final int FILE = 2;
  static final int LINK = 3;
  static final int UNCHANGED = 4;
  static final int END = 5;
  static final int DEEPEST = 200;

  private static final int TYPE = 0170000;
  private static final int TYPE_FOLDER = 0040000;
  private static final int TYPE_FILE = 0100000;
  private static final int TYPE_LINK = 0120000;
  private static final int OWNER_READS = 0400;
  private static final int OWNER_LISTS = 0500;

  private final DataOutputStream out;
  private final Stamps unchanged;
  private final byte[] buffer = new byte[1 << 16];

  public TreeWriter(DataOutputStream out) {
    this(out, new Stamps());
  }

  /** For a reader that already has the files with these stamps. */
  TreeWriter(DataOutputStream out, Stamps unchanged) {
    this.out = out;
    this.unchanged = unchanged;
  }

  public void write(Path folder) throws IOException {
    children(folder, 0);
  }

  private void children(Path folder, int depth) throws IOException {
    if (depth > DEEPEST) {
      throw new FileSystemException(
          null, null, "folders are nested more than " + DEEPEST + " deep");
    }
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        entry(child, depth);
      }
    }
    out.writeByte(END);
  }

  private void entry(Path path, int depth) throws IOException {
    Map<String, Object> attributes = Stamps.attributes(path);
    int mode = (int) Objects.requireNonNull(attributes.get("mode"));
    if ((mode & TYPE) == TYPE_FOLDER) {
      head(FOLDER, path);
      open(path, mode, OWNER_LISTS);
      children(path, depth + 1);
    } else if (unchanged.has(path, attributes)) {
      head(UNCHANGED, path);
    } else if ((mode & TYPE) == TYPE_LINK) {
      head(LINK, path);
      out.writeUTF(Files.readSymbolicLink(path).toString());
    } else if ((mode & TYPE) == TYPE_FILE) {
      head(FILE, path);
      out.writeShort(mode);
      out.writeLong(
          ((FileTime) Objects.requireNonNull(attributes.get("lastModifiedTime")))
              .to(TimeUnit.MICROSECONDS));
      open(path, mode, OWNER_READS);
      content(path);
    }
  }

  /** In pieces that each say their length, and an empty one last. */
  public void content(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
        out.writeInt(count);
        out.write(buffer, 0, count);
      }
    }
    out.writeInt(0);
  }

  /** A name travels as in a URI, which keeps its bytes even where they are no UTF-8. */
  private void head(int kind, Path path) throws IOException {
    String whole = path.toUri().getRawPath();
    int end = whole.endsWith("/") ? whole.length() - 1 : whole.length();
    out.writeByte(kind);
    out.writeUTF(whole.substring(whole.lastIndexOf('/', end - 1) + 1, end));
  }

  /** A bot may have shut its own files. */
  private static void open(Path path, int mode, int needed) throws IOException {
    if ((mode & needed) != needed) {
      Files.setAttribute(path, "unix:mode", (mode & 0777) | needed);
    }
  }
}
