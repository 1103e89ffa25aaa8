package org.countersign.app.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.core.CommitId;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.internal.storage.pack.PackWriter;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevObject;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.util.FS;

/** Writes a workspace in which git works, and which says nothing of the host or the remote. */
final class Checkout {
  private static final int MOST_COMMITS = 50;
  private static final long LARGEST_REPLACED = 64 << 20;

  /** A sandbox sees other owners and inodes, which must not make every file look touched. */
  private static final String CONFIG =
      """
      [core]
      \trepositoryformatversion = 0
      \tbare = false
      \tfilemode = true
      \tautocrlf = false
      \tcheckStat = minimal
      \ttrustctime = false
      \tquotePath = false
      [user]
      \tname = Countersign bot
      \temail = bot@countersign.invalid
      [gc]
      \tauto = 0
      """;

  /** This file outranks the tree's own .gitattributes. */
  private static final String ATTRIBUTES =
      "* -text !eol !filter !ident !working-tree-encoding !diff !merge\n";

  private Checkout() {}

  /** Adds .git to the leaves, which have been exported. */
  static void write(
      Contents contents, List<Trees.Leaf> leaves, CommitId commit, CommitId base, Path root)
      throws IOException {
    Trees trees = contents.trees();
    Path git = root.resolve(".git");
    Disk.delete(git);
    for (String folder : List.of("objects/pack", "refs/heads", "info")) {
      Files.createDirectories(git.resolve(folder));
    }
    Files.writeString(git.resolve("config"), CONFIG);
    Files.writeString(git.resolve("info/attributes"), ATTRIBUTES);
    Files.writeString(git.resolve("HEAD"), "ref: refs/heads/work\n");
    Files.writeString(git.resolve("refs/heads/work"), commit + "\n");
    Files.writeString(git.resolve("refs/heads/base"), base + "\n");
    writeHistory(trees, commit, base, git);
    writeIndex(leaves, root, git.resolve("index"));
    replacePointers(contents, trees.differences(trees.of(base), trees.of(commit)), git);
  }

  /** Lets {@code git diff base} show what a changed LFS file says, and not its pointer. */
  private static void replacePointers(Contents contents, List<Trees.Difference> change, Path git)
      throws IOException {
    contents.prepare(change, LARGEST_REPLACED);
    Map<ObjectId, Entry> pointers = new HashMap<>();
    for (Trees.Difference file : change) {
      for (Entry side : Arrays.asList(file.before(), file.after())) {
        if (side != null
            && contents.pointer(side) != null
            && !contents.lacks(side)
            && contents.size(side) <= LARGEST_REPLACED) {
          pointers.put(side.id(), side);
        }
      }
    }
    if (pointers.isEmpty()) {
      return;
    }
    Path refs = Files.createDirectories(git.resolve("refs/replace"));
    try (Repository own = new FileRepositoryBuilder().setGitDir(git.toFile()).setBare().build();
        ObjectInserter inserter = own.newObjectInserter()) {
      for (Entry pointer : pointers.values()) {
        try (InputStream in = contents.open(pointer)) {
          ObjectId content = inserter.insert(Constants.OBJ_BLOB, contents.size(pointer), in);
          Files.writeString(refs.resolve(pointer.id().name()), content.name() + "\n");
        }
      }
    }
  }

  /** Lets git take the real ids for their stand-ins, as in {@code git show $COUNTERSIGN_COMMIT}. */
  static void alias(Sight sight, Path root) throws IOException {
    Path refs = Files.createDirectories(root.resolve(".git/refs/replace"));
    Files.writeString(refs.resolve(sight.realBase().hex()), sight.base() + "\n");
    Files.writeString(refs.resolve(sight.realCommit().hex()), sight.commit() + "\n");
  }

  /** The commits that a workspace holds. */
  static Set<RevCommit> history(RevWalk walk, CommitId head, CommitId base) throws IOException {
    RevCommit first = walk.parseCommit(Trees.id(base));
    RevCommit last = walk.parseCommit(Trees.id(head));
    Set<RevCommit> commits = new LinkedHashSet<>(List.of(last, first));
    walk.markStart(last);
    walk.markUninteresting(first);
    for (RevCommit next = walk.next();
        next != null && commits.size() < MOST_COMMITS;
        next = walk.next()) {
      commits.add(next);
    }
    return commits;
  }

  private static void writeHistory(Trees trees, CommitId head, CommitId base, Path git)
      throws IOException {
    try (RevWalk walk = new RevWalk(trees.reader())) {
      Set<RevCommit> commits = history(walk, head, base);
      RevCommit first = walk.parseCommit(Trees.id(base));
      Set<RevObject> objects = new LinkedHashSet<>(commits);
      List<String> shallow = new ArrayList<>();
      for (RevCommit commit : commits) {
        addTree(trees, walk, commit.getTree(), 0, objects);
        if (commit.equals(first)
            || commit.getParentCount() == 0
            || !commits.containsAll(List.of(commit.getParents()))) {
          shallow.add(commit.name());
        }
      }
      Files.write(git.resolve("shallow"), shallow);
      writePack(trees, objects, git);
    }
  }

  static void writePack(Trees trees, Set<RevObject> objects, Path git) throws IOException {
    // A copy, never a hard link: the bot may write to it.
    try (PackWriter pack = Packs.of(trees.reader(), objects)) {
      String stem = "objects/pack/pack-" + pack.computeName().name();
      try (OutputStream data = Files.newOutputStream(git.resolve(stem + ".pack"));
          OutputStream index = Files.newOutputStream(git.resolve(stem + ".idx"))) {
        Packs.write(pack, data);
        pack.writeIndex(index);
      }
    }
  }

  private static void addTree(
      Trees trees, RevWalk walk, ObjectId tree, int depth, Set<RevObject> objects)
      throws IOException {
    Trees.requireWithinLimits(depth, 0);
    if (objects.add(walk.lookupTree(tree))) {
      for (Entry entry : trees.read(tree).values()) {
        if (entry.isFolder()) {
          addTree(trees, walk, entry.id(), depth + 1, objects);
        } else if (!entry.isSubmodule()) {
          objects.add(walk.lookupBlob(entry.id()));
        }
      }
    }
  }

  private static void writeIndex(List<Trees.Leaf> leaves, Path root, Path file) throws IOException {
    DirCache index = DirCache.lock(file.toFile(), FS.DETECTED);
    try {
      DirCacheBuilder builder = index.builder();
      for (Trees.Leaf leaf : leaves) {
        DirCacheEntry entry = leaf.entry().forIndex(leaf.path());
        BasicFileAttributes written =
            Files.readAttributes(
                Disk.resolve(root, leaf.path()), BasicFileAttributes.class, NOFOLLOW_LINKS);
        entry.setLength(written.size());
        entry.setLastModified(written.lastModifiedTime().toInstant());
        builder.add(entry);
      }
      builder.commit();
    } finally {
      index.unlock();
    }
  }
}
