package org.countersign.app.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jgit.internal.storage.pack.PackWriter;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * One push to a local remote. The order is objects, files, index, and the branch last: until it
 * moves, recovery sees a push still to be made, and the owner sees no change reverted.
 */
record LocalPush(
    LocalRepository remote,
    Trees trees,
    OwnedFiles files,
    ObjectId commit,
    String prefix,
    String branch) {
  private static final List<String> GUARDING_HOOKS =
      List.of("pre-receive", "update", "reference-transaction");

  /** A process may hold the kernel's lock on a file only once. */
  private static final Map<Path, Object> TURNS = new ConcurrentHashMap<>();

  PushResult run(Set<ObjectId> whole, ObjectId expected) throws IOException, Obstacle {
    if ("reftable".equalsIgnoreCase(remote.config().getString("extensions", null, "refstorage"))) {
      throw new Obstacle(
          "it keeps its branches in a reftable, which is not written over a local path. Use an SSH url.");
    }
    synchronized (turnAt(remote)) {
      try (GitLocks locks = new GitLocks(remote.common(), files, commit)) {
        return swap(locks, whole, expected);
      }
    }
  }

  static Object turnAt(LocalRepository remote) {
    return TURNS.computeIfAbsent(remote.common(), _ -> new Object());
  }

  private PushResult swap(GitLocks locks, Set<ObjectId> whole, ObjectId expected)
      throws IOException, Obstacle {
    Collection<String> clashing = remote.repository().getRefDatabase().getConflictingNames(ref());
    if (!clashing.isEmpty()) {
      throw new Obstacle(
          "its name clashes with %s. Rename that branch, then retry."
              .formatted(String.join(", ", clashing)));
    }
    Path refFile = Disk.resolve(remote.common(), Names.raw(ref()));
    files.folders(OwnedFiles.parent(refFile));
    locks.take(refFile);
    ObjectId current = current();
    if (current.equals(commit)) {
      return new PushResult.Pushed();
    }
    if (!current.equals(expected)) {
      return new PushResult.Moved();
    }
    requireUnprotected(expected);
    List<WorkingCopy> copies =
        isBranch() ? WorkingCopy.on(remote, branch, trees, files) : List.of();
    for (WorkingCopy copy : copies) {
      locks.take(copy.index());
      copy.plan(expected, commit);
    }
    sendObjects(whole, expected);
    for (WorkingCopy copy : copies) {
      copy.advance();
      locks.release(copy.index());
      log(copy.index().resolveSibling("logs/HEAD"), expected);
    }
    log(Disk.resolve(remote.common(), "logs/" + Names.raw(ref())), expected);
    if (Files.isDirectory(refFile)) {
      files.delete(refFile);
    }
    locks.commit(refFile);
    return new PushResult.Pushed();
  }

  private String ref() {
    return prefix + branch;
  }

  /** If not, it is the ref of the server's own notes. */
  private boolean isBranch() {
    return prefix.equals(Constants.R_HEADS);
  }

  /** Read afresh under the lock: an open repository trusts what it read a moment ago. */
  private ObjectId current() throws IOException, Obstacle {
    try (LocalRepository fresh = LocalRepository.open(remote.named())) {
      Ref ref = fresh.repository().exactRef(ref());
      if (ref != null && ref.isSymbolic()) {
        throw new Obstacle(
            "it only stands for %s. Name that branch in the team file."
                .formatted(ref.getLeaf().getName()));
      }
      return Objects.requireNonNullElse(ref == null ? null : ref.getObjectId(), ObjectId.zeroId());
    }
  }

  private void requireUnprotected(ObjectId expected) throws IOException, Obstacle {
    if (expected.equals(ObjectId.zeroId())) {
      return;
    }
    String hooksPath =
        Objects.requireNonNullElse(remote.config().getString("core", null, "hookspath"), "hooks");
    if (hooksPath.startsWith("~/")) {
      hooksPath = System.getProperty("user.home") + hooksPath.substring(1);
    }
    for (String name : GUARDING_HOOKS) {
      Path hook = remote.common().resolve(hooksPath).resolve(name);
      if (isBranch()
          && !branch.startsWith("countersign/")
          && Files.isRegularFile(hook)
          && Disk.isExecutable(Files.readAttributes(hook, PosixFileAttributes.class))) {
        throw new Obstacle(
            "its %s hook may protect the branch, and the server runs no hook. Use an SSH url, so that git runs it, or set `deliver: branch` in the team file."
                .formatted(name));
      }
    }
    if (remote.config().getBoolean("receive", "denynonfastforwards", false)
        && !descendsFrom(expected)) {
      throw new Obstacle(
          "it sets receive.denyNonFastForwards, and the commit does not descend from the branch. Delete the branch or lift the rule, then retry.");
    }
  }

  private boolean descendsFrom(ObjectId old) throws IOException {
    try (RevWalk walk = new RevWalk(trees.reader())) {
      return trees.reader().has(old)
          && walk.isMergedInto(walk.parseCommit(old), walk.parseCommit(commit));
    }
  }

  private void sendObjects(Set<ObjectId> whole, ObjectId expected) throws IOException {
    Set<ObjectId> have = new HashSet<>(Set.of(expected));
    for (ObjectId fetched : whole) {
      if (remote.repository().getObjectDatabase().has(fetched)) {
        have.add(fetched);
      }
    }
    have.remove(ObjectId.zeroId());
    try (PackWriter pack = Packs.between(trees.reader(), have, commit)) {
      if (pack.getObjectCount() == 0) {
        return;
      }
      Path folder = remote.common().resolve("objects/pack");
      files.folders(folder);
      ByteArrayOutputStream index = new ByteArrayOutputStream();
      Path draft = files.draft(folder.resolve("new.pack"), false, out -> Packs.write(pack, out));
      pack.writeIndex(index);
      // Named by the checksum of its bytes, so it never replaces a pack that differs.
      String stem =
          "pack-"
              + ObjectId.fromRaw(index.toByteArray(), index.size() - 2 * Constants.OBJECT_ID_LENGTH)
                  .name();
      files.move(draft, folder.resolve(stem + ".pack"));
      files.write(folder.resolve(stem + ".idx"), false, index::writeTo);
    }
  }

  private void log(Path reflog, ObjectId old) throws IOException {
    if (Files.isRegularFile(reflog, NOFOLLOW_LINKS)) {
      String by = trees.commit(commit).getCommitterIdent().toExternalString();
      String line = "%s %s %s\tpush by Countersign\n".formatted(old.name(), commit.name(), by);
      Files.writeString(reflog, line, APPEND, NOFOLLOW_LINKS);
    }
  }
}
