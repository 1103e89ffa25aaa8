package org.countersign.app.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.ObjectId;

/** Writes a tree as plain files. */
final class Export {
  private static final int LARGEST_ATTRIBUTES = 1 << 20;
  private static final Pattern USES_LFS = Pattern.compile("(?m)^[^#\\n].*[ \\t]filter=lfs(\\s|$)");
  private static final Set<OpenOption> NEW_FILE = Set.of(CREATE_NEW, WRITE);

  private Export() {}

  /** Returns what was written. */
  static List<Trees.Leaf> write(Trees trees, ObjectId tree, Path root) throws IOException {
    List<Trees.Leaf> leaves = trees.leaves(tree).stream().filter(Trees.Leaf::fits).toList();
    Files.createDirectories(root);
    boolean fresh = Disk.list(root).isEmpty();
    Set<String> folders = new HashSet<>(Set.of(""));
    for (Trees.Leaf leaf : leaves) {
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
        try (OutputStream out =
            Channels.newOutputStream(Files.newByteChannel(file, NEW_FILE, mode))) {
          trees.open(entry).copyTo(out);
        }
      }
    }
    return leaves;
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

  static List<String> notes(Trees trees, ObjectId tree) throws IOException {
    List<String> submodules = new ArrayList<>();
    List<String> lfsRules = new ArrayList<>();
    List<String> unfit = new ArrayList<>();
    for (Trees.Leaf leaf : trees.leaves(tree)) {
      Entry entry = leaf.entry();
      if (!leaf.fits()) {
        unfit.add(leaf.path());
      } else if (entry.isSubmodule()) {
        submodules.add(leaf.path());
      } else if (("/" + leaf.path()).endsWith("/.gitattributes")
          && trees.size(entry) <= LARGEST_ATTRIBUTES
          && USES_LFS.matcher(Names.raw(trees.bytes(entry))).find()) {
        lfsRules.add(leaf.path());
      }
    }
    List<String> notes = new ArrayList<>();
    if (!submodules.isEmpty()) {
      notes.add(
          "Submodules are not filled, because only this repository is fetched. These folders are empty: %s."
              .formatted(Names.listed(submodules)));
    }
    if (!lfsRules.isEmpty()) {
      notes.add(
          "Git LFS is not supported: the files that %s gives to it are pointers, not their content."
              .formatted(Names.listed(lfsRules)));
    }
    if (!unfit.isEmpty()) {
      notes.add(
          "These paths cannot safely be written to a disk, so they are absent here and stay as they are in the repository: %s."
              .formatted(Names.listed(unfit)));
    }
    return notes;
  }
}
