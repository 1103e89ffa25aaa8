package org.countersign.app.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.util.FS;
import org.jspecify.annotations.Nullable;

/**
 * Brings somebody's work tree and index along with their branch. A changed path may be in its old
 * or its new state, so a killed push can be repeated; any other state is their work.
 */
final class WorkingCopy {
  private static final List<String> UNFINISHED =
      List.of(
          "MERGE_HEAD",
          "CHERRY_PICK_HEAD",
          "REVERT_HEAD",
          "rebase-merge",
          "rebase-apply",
          "sequencer");
  private static final String OR_BRANCH = "set `deliver: branch` in the team file.";

  private final LocalRepository remote;
  private final Path git;
  private final Path top;
  private final Trees trees;
  private final OwnedFiles files;
  private final SortedMap<String, Trees.Difference> changes = new TreeMap<>();
  private final List<DirCacheEntry> untouched = new ArrayList<>();

  private WorkingCopy(LocalRepository remote, Path git, Path top, Trees trees, OwnedFiles files) {
    this.remote = remote;
    this.git = git;
    this.top = top;
    this.trees = trees;
    this.files = files;
  }

  /** The work trees that have the branch checked out. */
  static List<WorkingCopy> on(LocalRepository remote, String branch, Trees trees, OwnedFiles files)
      throws IOException, Obstacle {
    String ref = Constants.R_HEADS + branch;
    List<WorkingCopy> copies = new ArrayList<>();
    for (Path git : remote.gitFolders()) {
      boolean checkedOut = LocalRepository.line(git.resolve("HEAD")).equals("ref: " + ref);
      if ((checkedOut && UNFINISHED.stream().map(git::resolve).anyMatch(Files::exists))
          || LocalRepository.line(git.resolve("rebase-merge/head-name")).equals(ref)
          || LocalRepository.line(git.resolve("rebase-apply/head-name")).equals(ref)) {
        throw new Obstacle(
            "its working copy is in the middle of a merge, rebase, cherry-pick or revert. Finish or abort that, then retry.");
      }
      if (checkedOut) {
        String rule = remote.config().getString("receive", null, "denycurrentbranch");
        if (rule != null && rule.matches("(?i)refuse|true|yes|on|1")) {
          throw new Obstacle(
              "it is checked out, and receive.denyCurrentBranch forbids that. Check out another branch, or "
                  + OR_BRANCH);
        }
        Path top =
            remote
                .workTree(git)
                .orElseThrow(() ->
                    new Obstacle(
                        "it is checked out in a work tree that cannot be found. Run `git worktree repair` or `git worktree prune`, then retry."));
        copies.add(new WorkingCopy(remote, git, top, trees, files));
      }
    }
    return copies;
  }

  Path index() {
    return git.resolve("index");
  }

  /** Checks every changed path and writes nothing. The index must be locked. */
  void plan(ObjectId from, ObjectId to) throws IOException, Obstacle {
    if (!from.equals(ObjectId.zeroId()) && !trees.reader().has(from)) {
      throw new Obstacle(
          "it is checked out in %s, at a commit that the server has not fetched. Retry."
              .formatted(top));
    }
    ObjectId before = from.equals(ObjectId.zeroId()) ? null : trees.commit(from).getTree();
    ObjectId after = trees.commit(to).getTree();
    Conversions conversions = new Conversions(trees, remote);
    List<String> converted = new ArrayList<>();
    for (Trees.Difference change : trees.differences(before, after)) {
      changes.put(change.path(), change);
      if (!change.fits()
          || conversions.apply(after, change.path(), change.after())
          || (before != null && conversions.apply(before, change.path(), change.before()))) {
        converted.add(change.path());
      }
    }
    if (!converted.isEmpty()) {
      throw new Obstacle(
          "it is checked out in %s, where these files need a filter or conversion that the server does not run: %s. Check out another branch there and retry, or %s"
              .formatted(top, Names.listed(converted), OR_BRANCH));
    }
    Set<String> collisions = stagedCollisions();
    for (Trees.Difference change : changes.values()) {
      if (!isUndisturbed(change)) {
        collisions.add(change.path());
      }
    }
    if (!collisions.isEmpty()) {
      throw collision(collisions);
    }
  }

  private Obstacle collision(Set<String> paths) {
    return new Obstacle(
        "it is checked out in %s, with uncommitted work in the way: %s. Commit or stash it (`git stash --all` takes untracked and ignored files too), then retry."
            .formatted(top, Names.listed(paths)));
  }

  private Set<String> stagedCollisions() throws IOException, Obstacle {
    DirCache index;
    try {
      index = DirCache.read(index().toFile(), FS.DETECTED);
    } catch (CorruptObjectException e) {
      throw new Obstacle(
          "it is checked out in %s, whose index is split, sparse or damaged. Check out another branch there and retry, or %s"
              .formatted(top, OR_BRANCH));
    }
    Set<String> collisions = new TreeSet<>();
    Map<String, Entry> staged = new HashMap<>();
    TreeSet<String> others = new TreeSet<>();
    for (int i = 0; i < index.getEntryCount(); i++) {
      DirCacheEntry entry = index.getEntry(i);
      String path = Names.raw(entry.getRawPath());
      if (!changes.containsKey(path)) {
        untouched.add(entry);
        others.add(path);
      } else if (entry.getStage() != 0 || entry.isSkipWorkTree() || entry.isIntentToAdd()) {
        collisions.add(path);
      } else {
        staged.put(path, new Entry(Integer.toOctalString(entry.getRawMode()), entry.getObjectId()));
      }
    }
    for (Trees.Difference change : changes.values()) {
      String path = change.path();
      Entry entry = staged.get(path);
      if (!Entry.same(entry, change.before())
          && !(Entry.same(entry, change.after()) && holds(path, change.after()))) {
        collisions.add(path);
      }
      if (change.after() != null) {
        // '0' follows '/', so this is all that is staged below the path.
        collisions.addAll(others.subSet(path + "/", path + "0"));
        ancestors(path).stream().filter(others::contains).forEach(collisions::add);
      }
    }
    return collisions;
  }

  private boolean isUndisturbed(Trees.Difference change) throws IOException {
    String path = change.path();
    Entry after = change.after();
    if (holds(path, after)) {
      return true;
    }
    // Between a file and a submodule's folder, a push passes through a moment with neither.
    boolean swapsFolder = isSubmodule(change.before()) || isSubmodule(after);
    if (!holds(path, change.before()) && !(swapsFolder && stat(path) == null)) {
      return false;
    }
    if (after == null) {
      return true;
    }
    for (String ancestor : ancestors(path)) {
      PosixFileAttributes stat = stat(ancestor);
      if (stat != null && !stat.isDirectory() && !changes.containsKey(ancestor)) {
        return false;
      }
    }
    PosixFileAttributes stat = stat(path);
    return stat == null || !stat.isDirectory() || willBeEmpty(path);
  }

  private boolean willBeEmpty(String folder) throws IOException {
    for (Path child : Disk.list(Disk.resolve(top, folder))) {
      String path = Names.join(folder, Disk.name(child));
      if (Files.isDirectory(child, NOFOLLOW_LINKS)
          ? !willBeEmpty(path)
          : !changes.containsKey(path)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the disk has this at the path. As in git, a folder counts as no file. */
  private boolean holds(String path, @Nullable Entry entry) throws IOException {
    PosixFileAttributes stat = stat(path);
    if (entry == null || stat == null) {
      return entry == null && (stat == null || stat.isDirectory());
    }
    Path file = Disk.resolve(top, path);
    if (entry.isSubmodule()) {
      return stat.isDirectory();
    }
    if (entry.isLink()) {
      return stat.isSymbolicLink() && Disk.readLink(file).equals(trees.target(entry));
    }
    return stat.isRegularFile()
        && (Disk.isExecutable(stat) == entry.isExecutable()
            || !remote.config().getBoolean("core", "filemode", true))
        && stat.size() == trees.size(entry)
        && Disk.blobId(file, stat.size()).equals(entry.id());
  }

  /** Null also where the way there is not all real folders. */
  private @Nullable PosixFileAttributes stat(String path) throws IOException {
    for (String ancestor : ancestors(path)) {
      if (!Files.isDirectory(Disk.resolve(top, ancestor), NOFOLLOW_LINKS)) {
        return null;
      }
    }
    return Disk.stat(Disk.resolve(top, path));
  }

  /** Carries the plan out: deletions, then writes, then the index. */
  void advance() throws IOException, Obstacle {
    for (Trees.Difference change : changes.values()) {
      if (change.after() == null) {
        recheck(change);
        remove(change.path());
      }
    }
    for (Trees.Difference change : changes.values()) {
      Entry after = change.after();
      if (after != null && !holds(change.path(), after)) {
        recheck(change);
        write(Disk.resolve(top, change.path()), after);
      }
    }
    writeIndex();
  }

  /** An editor takes no git lock, so each file is looked at again just before its turn. */
  private void recheck(Trees.Difference change) throws IOException, Obstacle {
    if (!isUndisturbed(change)) {
      throw collision(Set.of(change.path()));
    }
  }

  private void remove(String path) throws IOException {
    PosixFileAttributes stat = stat(path);
    if (stat != null && !stat.isDirectory()) {
      files.delete(Disk.resolve(top, path));
    }
    for (String folder = path; !folder.isEmpty(); folder = Names.parent(folder)) {
      PosixFileAttributes left = stat(folder);
      Path place = Disk.resolve(top, folder);
      if (left != null && left.isDirectory() && Disk.list(place).isEmpty()) {
        files.delete(place);
      }
    }
  }

  private void write(Path file, Entry entry) throws IOException {
    files.folders(OwnedFiles.parent(file));
    if (entry.isSubmodule()) {
      files.delete(file);
      files.folders(file);
      return;
    }
    removeEmptyFolders(file);
    if (entry.isLink()) {
      files.link(file, Objects.requireNonNull(trees.target(entry)));
    } else {
      files.write(file, entry.isExecutable(), trees.open(entry)::copyTo);
    }
  }

  private void removeEmptyFolders(Path folder) throws IOException {
    if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      for (Path child : Disk.list(folder)) {
        removeEmptyFolders(child);
      }
      files.delete(folder);
    }
  }

  /** JGit writes an index only under a lock of its own, so it is given a file of its own. */
  private void writeIndex() throws IOException {
    Path scratch = git.resolve("countersign-index");
    Files.deleteIfExists(scratch);
    Files.deleteIfExists(git.resolve("countersign-index.lock"));
    Instant lastWritten =
        Files.exists(index()) ? Files.getLastModifiedTime(index()).toInstant() : Instant.EPOCH;
    DirCache draft = DirCache.lock(scratch.toFile(), FS.DETECTED);
    try {
      DirCacheBuilder builder = draft.builder();
      for (DirCacheEntry entry : untouched) {
        // An edit in the old index's last second must not look clean under a newer index.
        if (entry.getLastModifiedInstant().getEpochSecond() >= lastWritten.getEpochSecond()) {
          entry.smudgeRacilyClean();
        }
        builder.add(entry);
      }
      changes.forEach((path, change) -> {
        if (change.after() != null) {
          builder.add(change.after().forIndex(path));
        }
      });
      builder.commit();
    } finally {
      draft.unlock();
    }
    files.write(index(), false, out -> Files.copy(scratch, out));
    files.delete(scratch);
  }

  private static boolean isSubmodule(@Nullable Entry entry) {
    return entry != null && entry.isSubmodule();
  }

  /** From the top down, without the path itself. */
  private static List<String> ancestors(String path) {
    List<String> ancestors = new ArrayList<>();
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      ancestors.add(path.substring(0, slash));
    }
    return ancestors;
  }
}
