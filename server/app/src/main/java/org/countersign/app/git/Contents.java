package org.countersign.app.git;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * What files say, which for an LFS pointer is its object. Attributes play no part, so no edit of
 * them hides content from a check.
 *
 * @param lfs null for a repository that has no LFS storage, in which a pointer is mere text
 */
record Contents(Trees trees, @Nullable LfsStore lfs) {
  @Nullable LfsPointer pointer(@Nullable Entry entry) throws IOException {
    return lfs == null ? null : trees.pointer(entry);
  }

  /** Downloads what it can of both sides, in few requests. */
  void prepare(List<Trees.Difference> change, long largest) throws IOException {
    List<LfsPointer> pointers = new ArrayList<>();
    for (Trees.Difference file : change) {
      for (Entry side : Arrays.asList(file.before(), file.after())) {
        LfsPointer pointer = pointer(side);
        if (pointer != null && pointer.size() <= largest) {
          pointers.add(pointer);
        }
      }
    }
    if (lfs != null) {
      lfs.fetch(pointers);
    }
  }

  /** Whether it is a pointer whose object is not in the cache. */
  boolean lacks(Entry entry) throws IOException {
    LfsPointer pointer = pointer(entry);
    return lfs != null && pointer != null && !lfs.has(pointer);
  }

  long size(Entry entry) throws IOException {
    LfsPointer pointer = pointer(entry);
    return pointer == null ? trees.size(entry) : pointer.size();
  }

  /** Refuses, with {@code lfs-object-missing}, if an object cannot be had. */
  InputStream open(Entry entry) throws IOException {
    LfsPointer pointer = pointer(entry);
    return lfs == null || pointer == null
        ? trees.open(entry).openStream()
        : Files.newInputStream(lfs.file(pointer));
  }

  /** Downloads nothing: without its object, a pointer stands for itself. */
  InputStream openAtHand(Entry entry) throws IOException {
    return lacks(entry) ? trees.open(entry).openStream() : open(entry);
  }

  /** The whole content. The caller has checked its size. */
  byte[] bytes(Entry entry) throws IOException {
    try (InputStream in = open(entry)) {
      return in.readAllBytes();
    }
  }

  /** The pointers of a commit that none of its parents has at the same path. */
  Set<LfsPointer> added(ObjectId commit, List<? extends ObjectId> parents) throws IOException {
    ObjectId tree = trees.commit(commit).getTree();
    List<ObjectId> known = new ArrayList<>();
    for (ObjectId parent : parents) {
      known.add(trees.commit(parent).getTree());
    }
    Set<LfsPointer> added = new LinkedHashSet<>();

    for (Trees.Difference file :
        trees.differences(known.isEmpty() ? null : known.getLast(), tree)) {
      LfsPointer pointer = pointer(file.after());
      for (ObjectId other : known) {
        pointer =
            pointer == null || pointer.equals(pointer(trees.at(other, file.path())))
                ? null
                : pointer;
      }
      if (pointer != null) {
        added.add(pointer);
      }
    }
    return added;
  }
}
