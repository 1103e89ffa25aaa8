package org.countersign.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.countersign.app.keys.PrivateFiles;
import org.countersign.app.store.Load;

/** What bots keep between runs, as a tar stream. Bots made its links, so none is ever followed. */
final class KeptTree {
  /** In bytes. It leaves room for the path of the home that is restored into. */
  private static final int LONGEST_PATH = 2048;

  private KeptTree() {}

  static void write(Path root, OutputStream out) throws IOException {
    TarArchiveOutputStream tar = new TarArchiveOutputStream(out, UTF_8.name());
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
    try (DirectoryStream<Path> top = Files.newDirectoryStream(root)) {
      write(root, (SecureDirectoryStream<Path>) top, tar);
    }
    tar.finish();
  }

  /**
   * By open folders and not by paths, since the end of a run may put a link in a folder's place.
   */
  private static void write(
      Path root, SecureDirectoryStream<Path> folder, TarArchiveOutputStream tar)
      throws IOException {
    for (Path path : folder) {
      Path name = path.getFileName();
      String inside = root.relativize(path).toString();
      if (!comesBack(inside) || inside.getBytes(UTF_8).length > LONGEST_PATH) {
        continue;
      }
      try {
        PosixFileAttributes found =
            folder
                .getFileAttributeView(name, PosixFileAttributeView.class, NOFOLLOW_LINKS)
                .readAttributes();
        if (found.isDirectory()) {
          try (SecureDirectoryStream<Path> child =
              folder.newDirectoryStream(name, NOFOLLOW_LINKS)) {
            tar.putArchiveEntry(new TarArchiveEntry(inside + "/"));
            tar.closeArchiveEntry();
            write(root, child, tar);
          }
        } else if (found.isSymbolicLink()) {
          TarArchiveEntry link = new TarArchiveEntry(inside, TarConstants.LF_SYMLINK);
          link.setLinkName(Files.readSymbolicLink(path).toString());
          if (comesBack(link.getLinkName())) {
            tar.putArchiveEntry(link);
            tar.closeArchiveEntry();
          }
        } else if (found.isRegularFile()) {
          try (SeekableByteChannel file =
              folder.newByteChannel(name, Set.of(StandardOpenOption.READ, NOFOLLOW_LINKS))) {
            TarArchiveEntry entry = new TarArchiveEntry(inside);
            entry.setSize(file.size());
            entry.setModTime(found.lastModifiedTime());
            entry.setMode(
                found.permissions().contains(PosixFilePermission.OWNER_EXECUTE) ? 0755 : 0644);
            tar.putArchiveEntry(entry);
            Channels.newInputStream(file).transferTo(tar);
            tar.closeArchiveEntry();
          }
        }
      } catch (NoSuchFileException | NotLinkException _) {
        // A run has just replaced it.
      } catch (AccessDeniedException _) {
        // Such as a volume's lost+found. No run gets what the server cannot read.
      }
    }
  }

  /** Bytes that are no UTF-8 all read alike, so that a bot could make every restore fail. */
  private static boolean comesBack(String name) {
    return name.indexOf(0xFFFD) < 0;
  }

  static void read(InputStream in, Path root) throws IOException {
    PrivateFiles.createFolder(root);
    Set<Path> folders = new HashSet<>(Set.of(root));
    TarArchiveInputStream tar = new TarArchiveInputStream(in, UTF_8.name());
    for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
      Path path = root.resolve(entry.getName()).normalize();
      if (!folders.contains(path.getParent())) {
        throw Load.misfit(entry.getName());
      }
      if (entry.isDirectory()) {
        folders.add(Files.createDirectory(path));
      } else if (entry.isSymbolicLink()) {
        Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
      } else {
        Files.copy(tar, path);
        Files.setPosixFilePermissions(
            path,
            PosixFilePermissions.fromString(
                (entry.getMode() & 0100) == 0 ? "rw-r--r--" : "rwxr-xr-x"));
        Files.setLastModifiedTime(path, entry.getLastModifiedTime());
      }
    }
  }
}
