package org.countersign.app.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** What a workspace holds: a commit's files, their LFS content, and those of its submodules. */
final class Filling {
  private static final long MOST_LFS_BYTES = 2L << 30;
  private static final int MOST_SUBMODULES = 200;
  private static final int DEEPEST = 5;
  private static final String POINTERS = "These LFS files are pointers, not their content: %s. %s";
  private static final String EMPTY =
      "Submodules are not filled, and their folders are empty: %s. %s";
  private static final String UNFIT =
      "These paths cannot safely be written to a disk, so they are absent here and stay as they are in the repository: %s.%s";

  /**
   * What one repository gives. Paths start at the workspace's top.
   *
   * @param fromLfs the paths that get an object in the place of its pointer
   */
  record Part(
      Clone git, CommitId commit, String folder, List<Trees.Leaf> leaves, Set<String> fromLfs) {}

  private record Lack(String sentence, String why) {}

  private final Sight sight;
  private final List<Part> parts = new ArrayList<>();
  private final Map<Lack, Set<String>> lacks = new LinkedHashMap<>();
  private long lfsBytes;
  private int submodules;

  /** Fetches what is needed. What cannot be had is in the notes. */
  Filling(Clone git, Sight sight) {
    this.sight = sight;
    add(git, sight, "", 0);
  }

  /** Those of the commit itself. */
  List<Trees.Leaf> leaves() {
    return parts.getFirst().leaves();
  }

  List<Trees.Leaf> allLeaves() {
    return parts.stream().flatMap(part -> part.leaves().stream()).toList();
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    lacks.forEach((lack, paths) ->
        notes.add(String.format(lack.sentence(), Names.listed(paths), lack.why())));
    return notes;
  }

  void write(Path root) {
    for (Part part : parts) {
      part.git()
          .withTrees(
              List.of(part.commit()),
              trees -> {
                Export.write(part.git().contents(trees), part, root);
                return root;
              });
    }
  }

  private void add(Clone git, Sight of, String folder, int depth) {
    Part part =
        git.withTrees(List.of(of.commit(), of.realCommit()), trees -> read(git, trees, of, folder));
    parts.add(part);
    List<Trees.Leaf> pins =
        part.leaves().stream().filter(leaf -> leaf.entry().isSubmodule()).toList();
    if (pins.isEmpty()) {
      return;
    }
    // From the base, where no worker had a hand.
    Map<String, String> urls =
        git.withTrees(
            List.of(of.realBase()), trees -> Submodules.urls(trees, trees.of(of.realBase())));
    for (Trees.Leaf pin : pins) {
      String url = urls.get(below(folder, pin.path()));
      if (sight.granted() != null) {
        lack(EMPTY, "A grant covers one repository.", pin);
      } else if (url == null) {
        lack(EMPTY, "The base's .gitmodules gives no url.", pin);
      } else if (depth == DEEPEST || ++submodules > MOST_SUBMODULES) {
        lack(
            EMPTY,
            "A workspace holds at most %d, and %d levels of them."
                .formatted(MOST_SUBMODULES, DEEPEST),
            pin);
      } else {
        CommitId pinned = new CommitId(pin.entry().id().name());
        try {
          add(git.submodule(url, pinned), Sight.whole(pinned, pinned), pin.path(), depth + 1);
        } catch (Refusal refusal) {
          lack(EMPTY, refusal.getMessage(), pin);
        }
      }
    }
  }

  private Part read(Clone git, Trees trees, Sight of, String folder) throws IOException {
    List<Trees.Leaf> all = trees.leaves(trees.of(of.commit()), folder);
    List<Trees.Leaf> leaves = new ArrayList<>();
    for (Trees.Leaf leaf : all) {
      if (folder.isEmpty() || sight.shows(Names.shown(leaf.path()))) {
        if (leaf.fits()) {
          leaves.add(leaf);
        } else {
          lack(UNFIT, "", leaf);
        }
      }
    }
    // A stand-in may lack the attributes.
    ObjectId real = trees.of(of.realCommit());
    Attributes attributes = new Attributes(trees);
    Map<Trees.Leaf, LfsPointer> pointers = new LinkedHashMap<>();
    if (attributes.mentionLfs(of.standsIn() ? trees.leaves(real) : all)) {
      for (Trees.Leaf leaf : leaves) {
        LfsPointer pointer =
            attributes.givesToLfs(real, below(folder, leaf.path()))
                ? trees.pointer(leaf.entry())
                : null;
        if (pointer != null) {
          pointers.put(leaf, pointer);
        }
      }
    }
    return new Part(git, of.commit(), folder, leaves, fetch(git.contents(trees).lfs(), pointers));
  }

  /** Returns the paths whose objects are there. Small files come first. */
  private Set<String> fetch(@Nullable LfsStore lfs, Map<Trees.Leaf, LfsPointer> pointers)
      throws IOException {
    if (lfs == null) {
      pointers
          .keySet()
          .forEach(leaf ->
              lack(POINTERS, "A repository that the server keeps has no LFS storage.", leaf));
      return Set.of();
    }
    Map<Trees.Leaf, LfsPointer> wanted = new LinkedHashMap<>();
    pointers.entrySet().stream()
        .sorted(Comparator.comparingLong(each -> each.getValue().size()))
        .forEachOrdered(each -> {
          long size = each.getValue().size();
          if (size <= LfsStore.LARGEST_OBJECT && (lfsBytes += size) > MOST_LFS_BYTES) {
            lack(POINTERS, "A workspace holds at most 2 GiB from LFS.", each.getKey());
          } else {
            wanted.put(each.getKey(), each.getValue());
          }
        });
    lfs.fetch(wanted.values());
    Set<String> there = new HashSet<>();
    for (Map.Entry<Trees.Leaf, LfsPointer> each : wanted.entrySet()) {
      if (lfs.has(each.getValue())) {
        there.add(each.getKey().path());
      } else {
        lack(POINTERS, lfs.whyLacking(each.getValue()), each.getKey());
      }
    }
    return there;
  }

  private static String below(String folder, String path) {
    return folder.isEmpty() ? path : path.substring(folder.length() + 1);
  }

  private void lack(String sentence, String why, Trees.Leaf leaf) {
    lacks.computeIfAbsent(new Lack(sentence, why), _ -> new TreeSet<>()).add(leaf.path());
  }
}
