package org.countersign.app.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Refusal;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.jspecify.annotations.Nullable;

/** Turns a workspace into a tree. Nothing in the workspace is trusted, followed or run. */
final class Collector {
  static final int MOST_CHANGED_FILES = 20_000;
  private static final int MOST_UNTRACKED_ENTRIES = 200_000;
  static final String IGNORED = "Left out, as the base commit's .gitignore covers them";
  private static final String DOT_GIT = "Left out, as git keeps these names for itself";
  private static final String TOO_LONG = "Left out, as the path is too long or too deep";
  private static final String SPECIAL = "Left out, as git cannot hold pipes, sockets or devices";
  private static final String IN_SUBMODULE = "Left out, as they are inside a submodule";

  private final Trees trees;
  private final ObjectInserter inserter;
  private final Set<String> skip;
  private final long maxBytes;
  private final Map<String, Set<String>> passedOver = new TreeMap<>();
  private long bytes;
  private int changedFiles;
  private int untrackedEntries;

  /**
   * A folder being read.
   *
   * @param onlyTracked whether it is ignored or skipped, and entered only for its tracked files
   */
  private record Folder(
      String path,
      Map<String, Entry> before,
      Map<String, Entry> inBase,
      IgnoreRules rules,
      boolean onlyTracked) {
    boolean tracks(String name) {
      return before.containsKey(name) || inBase.containsKey(name);
    }
  }

  Collector(Trees trees, ObjectInserter inserter, Set<String> skip, long maxBytes) {
    this.trees = trees;
    this.inserter = inserter;
    this.skip =
        skip.stream()
            .map(path -> Names.raw(path.replaceAll("^\\./|/+$", "")))
            .collect(Collectors.toSet());
    this.maxBytes = maxBytes;
  }

  Tree collect(Path root, ObjectId checkedOut, ObjectId base) throws IOException {
    Map<String, Entry> before = trees.read(checkedOut);
    Map<String, Entry> inBase = trees.read(base);
    IgnoreRules rules = IgnoreRules.NONE.enter(trees, "", inBase);
    Path real = root.toRealPath();
    Map<String, Entry> after =
        read(
            real,
            Files.readAttributes(real, PosixFileAttributes.class),
            new Folder("", before, inBase, rules, false));
    ObjectId tree = after.equals(before) ? checkedOut : Trees.write(inserter, after);
    List<String> notes = new ArrayList<>();
    passedOver.forEach((why, paths) -> notes.add(why + ": " + Names.listed(paths) + "."));
    return new Tree(tree.name(), notes);
  }

  private Map<String, Entry> read(Path place, PosixFileAttributes stat, Folder folder)
      throws IOException {
    Map<String, Entry> after = new HashMap<>();
    SortedMap<String, Path> children = list(place, stat, folder);
    for (Map.Entry<String, Path> child : children.entrySet()) {
      Entry entry = visit(folder, child.getKey(), child.getValue());
      if (entry != null) {
        after.put(child.getKey(), entry);
      }
    }
    for (Map.Entry<String, Entry> old : folder.before().entrySet()) {
      if (!after.containsKey(old.getKey()) && !wasExported(folder, old.getKey(), old.getValue())) {
        after.put(old.getKey(), old.getValue());
      }
    }
    return after;
  }

  /** What never was in the workspace cannot have been deleted there. */
  private boolean wasExported(Folder folder, String name, Entry entry) throws IOException {
    return trees.fits(folder.path(), name, entry)
        && (!entry.isFolder()
            || trees.leaves(entry.id(), Names.join(folder.path(), name)).stream()
                .anyMatch(Trees.Leaf::fits));
  }

  private SortedMap<String, Path> list(Path place, PosixFileAttributes stat, Folder folder)
      throws IOException {
    allow(place, stat, "r-x------");
    SortedMap<String, Path> children = new TreeMap<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(place)) {
      for (Path child : stream) {
        String name = Disk.name(child);
        if (!folder.tracks(name) && ++untrackedEntries > MOST_UNTRACKED_ENTRIES) {
          throw tooLarge(MOST_UNTRACKED_ENTRIES + " new files and folders", folder.path());
        }
        if (folder.tracks(name) || !folder.onlyTracked()) {
          children.put(name, child);
        }
      }
    }
    return children;
  }

  private @Nullable Entry visit(Folder folder, String name, Path place) throws IOException {
    String path = Names.join(folder.path(), name);
    if (!Names.isSafe(folder.path(), name)) {
      if (!path.equals(".git")) {
        note(Names.isDotGit(name) ? DOT_GIT : TOO_LONG, path);
      }
      return null;
    }
    PosixFileAttributes stat =
        Files.readAttributes(place, PosixFileAttributes.class, NOFOLLOW_LINKS);
    Entry old = folder.before().get(name);
    if (stat.isDirectory()) {
      return visitFolder(folder, name, place, stat);
    }
    boolean tracked = Entry.leaf(old) != null || Entry.leaf(folder.inBase().get(name)) != null;
    if (!tracked && isExcluded(folder, path, false, true)) {
      return null;
    }
    if (stat.isRegularFile()) {
      return file(path, place, stat, old);
    }
    if (!stat.isSymbolicLink()) {
      note(SPECIAL, path);
      return Entry.leaf(old);
    }
    String target = Disk.readLink(place);
    if (old != null && old.isLink() && target.equals(trees.target(old))) {
      return old;
    }
    if (name.equalsIgnoreCase(".gitmodules")) {
      // Git refuses to check out a commit that has a link of this name.
      note(DOT_GIT, path);
      return Entry.leaf(old);
    }
    charge(path, target.length());
    return new Entry(Entry.LINK, inserter.insert(Constants.OBJ_BLOB, Names.bytes(target)));
  }

  private @Nullable Entry visitFolder(
      Folder outer, String name, Path place, PosixFileAttributes stat) throws IOException {
    String path = Names.join(outer.path(), name);
    Entry old = outer.before().get(name);
    if (old != null && old.isSubmodule()) {
      allow(place, stat, "r-x------");
      if (wasWrittenIn(place)) {
        note(IN_SUBMODULE, path + "/*");
      }
      return old;
    }
    Map<String, Entry> before = trees.read(Entry.tree(old));
    Map<String, Entry> inBase = trees.read(Entry.tree(outer.inBase().get(name)));
    boolean untracked = before.isEmpty() && inBase.isEmpty();
    boolean excluded = isExcluded(outer, path, true, untracked);
    if (excluded && untracked) {
      return null;
    }
    IgnoreRules rules = outer.rules().enter(trees, path, inBase);
    Map<String, Entry> after = read(place, stat, new Folder(path, before, inBase, rules, excluded));
    if (after.isEmpty()) {
      return null;
    }
    return after.equals(before) ? old : new Entry(Entry.FOLDER, Trees.write(inserter, after));
  }

  private static boolean wasWrittenIn(Path submodule) throws IOException {
    try (Stream<Path> written =
        Files.find(
            submodule,
            Names.DEEPEST,
            (_, stat) ->
                stat.isRegularFile() && !stat.lastModifiedTime().equals(Export.IN_SUBMODULE))) {
      return written.findAny().isPresent();
    } catch (UncheckedIOException lockedOrTooDeep) {
      return true;
    }
  }

  private boolean isExcluded(Folder folder, String path, boolean isFolder, boolean worthNoting) {
    if (folder.onlyTracked() || skip.contains(path)) {
      return true;
    }
    boolean ignored = folder.rules().covers(path, isFolder);
    if (ignored && worthNoting) {
      note(IGNORED, isFolder ? path + "/" : path);
    }
    return ignored;
  }

  private Entry file(String path, Path place, PosixFileAttributes stat, @Nullable Entry old)
      throws IOException {
    String mode = Disk.isExecutable(stat) ? Entry.EXECUTABLE : Entry.FILE;
    allow(place, stat, "r--------");
    if (old != null && old.isFile() && holds(place, stat.size(), old)) {
      return old.plainMode().equals(mode) ? old : new Entry(mode, old.id());
    }
    charge(path, stat.size());
    try (InputStream in = Files.newInputStream(place, NOFOLLOW_LINKS)) {
      return new Entry(mode, inserter.insert(Constants.OBJ_BLOB, stat.size(), in));
    }
  }

  /** Sizes come first, so that a huge sparse file is refused unread. */
  private boolean holds(Path place, long size, Entry file) throws IOException {
    if (trees.size(file) == size && Disk.blobId(place, size).equals(file.id())) {
      return true;
    }
    LfsPointer pointer = trees.pointer(file);
    return pointer != null && size <= LfsStore.LARGEST_OBJECT && pointer.describes(place);
  }

  /** The server's user owns the workspace, so it can undo a mode that locks it out. */
  private static void allow(Path place, PosixFileAttributes stat, String needed)
      throws IOException {
    Set<PosixFilePermission> permissions = new HashSet<>(stat.permissions());
    if (permissions.addAll(PosixFilePermissions.fromString(needed))) {
      Files.setPosixFilePermissions(place, permissions);
    }
  }

  private void charge(String path, long size) {
    if (size > maxBytes - bytes) {
      throw tooLarge(maxBytes + " bytes of new or changed content", path);
    }
    bytes += size;
    if (++changedFiles > MOST_CHANGED_FILES) {
      throw tooLarge(MOST_CHANGED_FILES + " new or changed files", path);
    }
  }

  static Refusal tooLarge(String limit, String path) {
    return Refusal.tooLarge(
        "result-too-large",
        "The result has more than %s; the limit was passed at %s."
            .formatted(limit, path.isEmpty() ? "the top folder" : Names.quoted(path)),
        "If that is build output, add it to the repository's .gitignore; otherwise split the task.");
  }

  private void note(String why, String path) {
    passedOver.computeIfAbsent(why, _ -> new TreeSet<>()).add(path);
  }
}
