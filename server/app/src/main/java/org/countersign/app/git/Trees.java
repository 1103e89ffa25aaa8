package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.task.Diff;
import org.countersign.core.text.TextFile;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes trees by raw names, for one thread. JGit's own walkers decode names as UTF-8,
 * normalise modes and consult attributes, and each of those changes what a repository holds.
 */
final class Trees implements AutoCloseable {
  private static final int MOST_ENTRIES = 1_000_000;
  private static final int DEEPEST = 512;
  private static final int LONGEST_LINK = 4095;
  private static final int LARGEST_CONFIG = 1 << 20;
  private static final Pattern MODE = Pattern.compile("[0-7]{1,7}");

  /**
   * A file, link or submodule.
   *
   * @param fits whether it can safely be put on a disk
   */
  record Leaf(String path, Entry entry, boolean fits) {}

  /** A path that differs between two trees. */
  record Difference(String path, @Nullable Entry before, @Nullable Entry after, boolean fits) {
    Change change() {
      Diff.Change kind =
          before == null
              ? Diff.Change.ADDED
              : after == null ? Diff.Change.DELETED : Diff.Change.MODIFIED;
      return new Change(Names.shown(path), kind, mode(before), mode(after));
    }

    private static String mode(@Nullable Entry entry) {
      return entry == null ? "000000" : entry.plainMode();
    }
  }

  private final ObjectReader reader;
  private final Map<ObjectId, Map<String, Entry>> parsed = new HashMap<>();
  private int visited;

  Trees(Repository repository) {
    this(repository.newObjectReader());
  }

  /** Closes the reader when it is closed. */
  Trees(ObjectReader reader) {
    this.reader = reader;
    // Git knows the empty tree without storing it.
    parsed.put(ObjectId.fromString("4b825dc642cb6eb9a060e54bf8d69288fbee4904"), Map.of());
  }

  static ObjectId id(CommitId commit) {
    return ObjectId.fromString(commit.hex());
  }

  ObjectReader reader() {
    return reader;
  }

  RevCommit commit(ObjectId commit) throws IOException {
    try (RevWalk walk = new RevWalk(reader)) {
      return walk.parseCommit(commit);
    }
  }

  ObjectId of(CommitId commit) throws IOException {
    return commit(id(commit)).getTree();
  }

  /** A tree's entries, none for null. Of two with one name, the first counts. */
  Map<String, Entry> read(@Nullable ObjectId tree) throws IOException {
    if (tree == null) {
      return Map.of();
    }
    Map<String, Entry> entries = parsed.get(tree);
    if (entries == null) {
      entries = parse(tree, reader.open(tree, Constants.OBJ_TREE).getCachedBytes(64 << 20));
      parsed.put(tree, entries);
    }
    return entries;
  }

  /** The entry at a path, following no link. */
  @Nullable Entry at(@Nullable ObjectId root, String path) throws IOException {
    Entry entry = root == null ? null : new Entry(Entry.FOLDER, root);
    for (String name : path.split("/", -1)) {
      entry = read(Entry.tree(entry)).get(name);
    }
    return entry;
  }

  long size(Entry blob) throws IOException {
    return reader.getObjectSize(blob.id(), Constants.OBJ_BLOB);
  }

  ObjectLoader open(Entry blob) throws IOException {
    return reader.open(blob.id(), Constants.OBJ_BLOB);
  }

  /** The whole blob. The caller has checked its size. */
  byte[] bytes(Entry blob) throws IOException {
    return open(blob).getBytes(Integer.MAX_VALUE);
  }

  /** The LFS pointer that the entry is, if it is one. */
  @Nullable LfsPointer pointer(@Nullable Entry entry) throws IOException {
    return entry != null && entry.isFile() && size(entry) <= LfsPointer.LONGEST
        ? LfsPointer.parse(bytes(entry))
        : null;
  }

  /**
   * A file in the format of git's settings. It is empty if it cannot be read, and includes none.
   */
  Config config(ObjectId tree, String path) throws IOException {
    Entry file = at(tree, path);
    Config config = new Config();
    if (file != null && file.isFile() && size(file) <= LARGEST_CONFIG) {
      try {
        config.fromText(TextFile.normalise(new String(bytes(file), UTF_8)));
      } catch (ConfigInvalidException e) {
        return new Config();
      }
    }
    return config;
  }

  /** A link's raw target, or null if no file system could hold it. */
  @Nullable String target(Entry link) throws IOException {
    String target = size(link) > LONGEST_LINK ? "" : Names.raw(bytes(link));
    return target.isEmpty() || target.indexOf('\0') >= 0 ? null : target;
  }

  boolean fits(String folder, String name, @Nullable Entry entry) throws IOException {
    return Names.isSafe(folder, name)
        && (entry == null || !entry.isLink() || target(entry) != null);
  }

  List<Leaf> leaves(ObjectId tree) throws IOException {
    return leaves(tree, "");
  }

  List<Leaf> leaves(ObjectId tree, String folder) throws IOException {
    List<Leaf> leaves = new ArrayList<>();
    for (Difference added : differences(null, tree, folder)) {
      leaves.add(new Leaf(added.path(), Objects.requireNonNull(added.after()), added.fits()));
    }
    return leaves;
  }

  List<Difference> differences(@Nullable ObjectId before, ObjectId after) throws IOException {
    return differences(before, after, "");
  }

  private List<Difference> differences(@Nullable ObjectId before, ObjectId after, String folder)
      throws IOException {
    List<Difference> found = new ArrayList<>();
    visited = 0;
    compare(before, after, folder, 0, true, found);
    found.sort(Comparator.comparing(Difference::path));
    return found;
  }

  private void compare(
      @Nullable ObjectId before,
      @Nullable ObjectId after,
      String folder,
      int depth,
      boolean folderFits,
      List<Difference> found)
      throws IOException {
    if (Objects.equals(before, after)) {
      return;
    }
    Set<String> names = new HashSet<>(read(before).keySet());
    names.addAll(read(after).keySet());
    visited += names.size();
    requireWithinLimits(depth, visited);
    for (String name : names) {
      Entry was = read(before).get(name);
      Entry now = read(after).get(name);
      if (!Entry.same(was, now)) {
        String path = Names.join(folder, name);
        boolean fits = folderFits && fits(folder, name, now);
        if (!Entry.same(Entry.leaf(was), Entry.leaf(now))) {
          found.add(new Difference(path, Entry.leaf(was), Entry.leaf(now), fits));
        }
        compare(Entry.tree(was), Entry.tree(now), path, depth + 1, fits, found);
      }
    }
  }

  static void requireWithinLimits(int depth, int entries) {
    if (depth > DEEPEST || entries > MOST_ENTRIES) {
      throw Refusal.tooLarge(
          "repository-too-large",
          "The commit has more than %d paths, or folders more than %d deep."
              .formatted(MOST_ENTRIES, DEEPEST),
          "Use a smaller repository.");
    }
  }

  static ObjectId write(ObjectInserter inserter, Map<String, Entry> entries) throws IOException {
    SortedMap<String, String> inGitOrder = new TreeMap<>();
    entries.forEach((name, entry) -> {
      byte[] id = new byte[Constants.OBJECT_ID_LENGTH];
      entry.id().copyRawTo(id, 0);
      inGitOrder.put(
          entry.isFolder() ? name + "/" : name, entry.mode() + " " + name + "\0" + Names.raw(id));
    });
    return inserter.insert(Constants.OBJ_TREE, Names.bytes(String.join("", inGitOrder.values())));
  }

  private static Map<String, Entry> parse(ObjectId tree, byte[] bytes) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    String text = Names.raw(bytes);
    int at = 0;
    while (at < bytes.length) {
      int space = text.indexOf(' ', at);
      int end = text.indexOf('\0', at);
      if (space < 0
          || end < space
          || end + Constants.OBJECT_ID_LENGTH >= bytes.length
          || !MODE.matcher(text).region(at, space).matches()) {
        throw Refusal.refused(
            "repository-malformed",
            "The repository's tree %s is malformed.".formatted(tree.name()),
            "Run `git fsck` on the repository.");
      }
      entries.putIfAbsent(
          text.substring(space + 1, end),
          new Entry(text.substring(at, space), ObjectId.fromRaw(bytes, end + 1)));
      at = end + 1 + Constants.OBJECT_ID_LENGTH;
    }
    return entries;
  }

  @Override
  public void close() {
    reader.close();
  }
}
