package org.countersign.app.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.merge.MergeAlgorithm;
import org.jspecify.annotations.Nullable;

/** A three-way merge of trees by path, with no drivers, attributes or rename detection. */
final class Merger {
  static final int LARGEST_TEXT = 8 << 20;

  private final Trees trees;
  private final ObjectInserter inserter;
  private final Set<String> conflicts = new TreeSet<>();
  private final List<String> notes = new ArrayList<>();

  Merger(Trees trees, ObjectInserter inserter) {
    this.trees = trees;
    this.inserter = inserter;
  }

  MergeResult merge(ObjectId base, ObjectId tip, ObjectId head) throws IOException {
    ObjectId merged = folder("", 0, base, tip, head);
    Tree tree = new Tree((merged == null ? Trees.write(inserter, Map.of()) : merged).name(), notes);
    return conflicts.isEmpty()
        ? new MergeResult.Clean(tree)
        : new MergeResult.Conflict(tree, conflicts.stream().map(Names::shown).toList());
  }

  private @Nullable ObjectId folder(
      String folder,
      int depth,
      @Nullable ObjectId base,
      @Nullable ObjectId tip,
      @Nullable ObjectId head)
      throws IOException {
    if (Objects.equals(base, tip) || Objects.equals(tip, head)) {
      return head;
    }
    if (Objects.equals(base, head)) {
      return tip;
    }
    Trees.requireWithinLimits(depth, 0);
    Set<String> names = new TreeSet<>(trees.read(tip).keySet());
    names.addAll(trees.read(head).keySet());
    Map<String, Entry> merged = new HashMap<>();
    for (String name : names) {
      String path = Names.join(folder, name);
      Entry inBase = trees.read(base).get(name);
      Entry inTip = trees.read(tip).get(name);
      Entry inHead = trees.read(head).get(name);
      ObjectId tree =
          folder(path, depth + 1, Entry.tree(inBase), Entry.tree(inTip), Entry.tree(inHead));
      Entry leaf = leaf(path, Entry.leaf(inBase), Entry.leaf(inTip), Entry.leaf(inHead));
      if (tree != null) {
        merged.put(name, new Entry(Entry.FOLDER, tree));
      }
      if (leaf != null && tree == null) {
        merged.put(name, leaf);
      } else if (leaf != null) {
        String aside = name + (Entry.leaf(inHead) == null ? "~base" : "~task");
        while (names.contains(aside) || merged.containsKey(aside)) {
          aside += "_";
        }
        merged.put(aside, leaf);
        conflicts.add(Names.join(folder, aside));
        conflict(
            path,
            "is a file on one side and a folder on the other; the file is now "
                + Names.quoted(aside));
      }
    }
    return merged.isEmpty() ? null : Trees.write(inserter, merged);
  }

  private @Nullable Entry leaf(
      String path, @Nullable Entry base, @Nullable Entry tip, @Nullable Entry head)
      throws IOException {
    if (Entry.same(base, head) || Entry.same(tip, head)) {
      return tip;
    }
    if (Entry.same(base, tip)) {
      return head;
    }
    if (tip == null) {
      conflict(
          path, "was deleted on the branch and changed by the task; the task's version is kept");
      return head;
    }
    if (head == null) {
      conflict(
          path, "was changed on the branch and deleted by the task; the branch's version is kept");
      return tip;
    }
    Entry common = base != null && base.isFile() ? base : null;
    ObjectId content = tip.isFile() && head.isFile() ? content(path, common, tip, head) : null;
    if (content == null) {
      conflict(
          path,
          "was changed on both sides and cannot be merged as text; the task's version is kept");
      return head;
    }
    if (common == null && tip.isExecutable() != head.isExecutable()) {
      conflict(path, "was added on both sides, and is executable on one; the task's mode is kept");
    }
    boolean taskKeptMode = common != null && common.isExecutable() == head.isExecutable();
    return new Entry(taskKeptMode ? tip.mode() : head.mode(), content);
  }

  /** Null if the contents differ and are not text. */
  private @Nullable ObjectId content(String path, @Nullable Entry base, Entry tip, Entry head)
      throws IOException {
    if (tip.id().equals(head.id()) || (base != null && base.id().equals(tip.id()))) {
      return head.id();
    }
    if (base != null && base.id().equals(head.id())) {
      return tip.id();
    }
    RawText common = base == null ? RawText.EMPTY_TEXT : text(base);
    RawText ours = text(tip);
    RawText theirs = text(head);
    if (common == null || ours == null || theirs == null) {
      return null;
    }
    var result =
        new MergeAlgorithm(Patches.algorithm(common, ours, theirs))
            .merge(RawTextComparator.DEFAULT, common, ours, theirs);
    if (result.containsConflicts()) {
      conflicts.add(path);
    }
    return inserter.insert(
        Constants.OBJ_BLOB, ConflictMarkers.format(result, result.getSequences()));
  }

  private @Nullable RawText text(Entry file) throws IOException {
    if (trees.size(file) > LARGEST_TEXT || trees.pointer(file) != null) {
      return null;
    }
    byte[] bytes = trees.bytes(file);
    return Names.raw(bytes).indexOf('\0') >= 0 ? null : new RawText(bytes);
  }

  private void conflict(String path, String what) {
    conflicts.add(path);
    notes.add(Names.quoted(path) + " " + what + ".");
  }
}
