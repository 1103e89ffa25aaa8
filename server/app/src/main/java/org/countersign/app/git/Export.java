package org.countersign.app.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** Writes a tree as plain files. */
final class Export {
  /** The time of a submodule's files, by which a later write shows. */
  static final FileTime IN_SUBMODULE = FileTime.from(Instant.parse("2000-01-01T00:00:00Z"));

  private static final Set<OpenOption> NEW_FILE = Set.of(CREATE_NEW, WRITE);

  private Export() {}

  static void write(Contents contents, Filling.Part part, Path root) throws IOException {
    Trees trees = contents.trees();
    Files.createDirectories(root);
    boolean fresh = Disk.list(root).isEmpty();
    Set<String> folders = new HashSet<>(Set.of(""));
    for (Trees.Leaf leaf : part.leaves()) {
      Entry entry = leaf.entry();
      makeFolder(root, entry.isSubmodule() ? leaf.path() : Names.parent(leaf.path()), folders);
      Path file = Disk.resolve(root, leaf.path());
      if (!fresh && !entry.isSubmodule()) {
        Disk.delete(file);
      }
      if (entry.isLink()) {
        Disk.createLink(file, Objects.requireNonNull(trees.target(entry)));
      } else if (entry.isFile()) {
        FileAttribute<Set<PosixFilePermission>> mode =
            PosixFilePermissions.asFileAttribute(
                PosixFilePermissions.fromString(entry.isExecutable() ? "rwxr-xr-x" : "rw-r--r--"));
        boolean fromLfs = part.fromLfs().contains(leaf.path());
        try (OutputStream out =
            Channels.newOutputStream(Files.newByteChannel(file, NEW_FILE, mode))) {
          if (fromLfs) {
            try (InputStream in = contents.open(entry)) {
              in.transferTo(out);
            }
          } else {
            trees.open(entry).copyTo(out);
          }
        }
        if (!part.folder().isEmpty()) {
          Files.setLastModifiedTime(file, IN_SUBMODULE);
        } else if (fromLfs) {
          // Git would compare a file of its index's own second with the pointer, and call it
          // changed.
          Files.setLastModifiedTime(
              file, FileTime.from(Files.getLastModifiedTime(file).toInstant().minusSeconds(1)));
        }
      }
    }
  }

  /** Each folder on the way is made a real one first, so nothing is written through a link. */
  private static void makeFolder(Path root, String path, Set<String> made) throws IOException {
    if (made.add(path)) {
      makeFolder(root, Names.parent(path), made);
      Path folder = Disk.resolve(root, path);
      if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
        Files.deleteIfExists(folder);
        Files.createDirectory(folder);
      }
    }
  }
}
