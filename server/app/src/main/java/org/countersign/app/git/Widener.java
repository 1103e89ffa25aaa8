package org.countersign.app.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.countersign.core.brief.PathRules;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.jspecify.annotations.Nullable;

/** Puts what came back from a stand-in into the real base. Its notes name no hidden path. */
final class Widener {
  private static final String OUTSIDE = "Left out, as they are outside the granted paths";
  private static final String CLASH =
      "Left out, as something outside the granted paths is in their place";

  private final Trees trees;
  private final ObjectInserter inserter;
  private final PathRules paths;
  private final Map<String, Set<String>> passedOver = new TreeMap<>();
  private int visited;

  /**
   * A folder being put together.
   *
   * @param ignored whether the base's ignore rules cover all that is new in it
   */
  private record Folder(String path, IgnoreRules rules, boolean ignored) {
    boolean ignores(String inner, boolean isFolder) {
      return ignored || rules.covers(inner, isFolder);
    }
  }

  Widener(Trees trees, ObjectInserter inserter, PathRules paths) {
    this.trees = trees;
    this.inserter = inserter;
    this.paths = paths;
  }

  Tree widen(Tree narrowed, ObjectId base) throws IOException {
    Map<String, Entry> inBase = trees.read(base);
    Map<String, Entry> whole =
        join(
            new Folder("", IgnoreRules.NONE.enter(trees, "", inBase), false),
            inBase,
            trees.read(Commits.stillCached(trees.reader(), narrowed)));
    List<String> notes = new ArrayList<>(narrowed.notes());
    passedOver.forEach((why, left) -> notes.add(why + ": " + Names.listed(left) + "."));
    return new Tree((whole.equals(inBase) ? base : Trees.write(inserter, whole)).name(), notes);
  }

  private Map<String, Entry> join(
      Folder folder, Map<String, Entry> inBase, Map<String, Entry> returned) throws IOException {
    Set<String> names = new HashSet<>(inBase.keySet());
    names.addAll(returned.keySet());
    Map<String, Entry> whole = new HashMap<>();
    for (String name : names) {
      Trees.requireWithinLimits(0, ++visited);
      Entry entry = choose(folder, name, inBase.get(name), returned.get(name));
      if (entry != null) {
        whole.put(name, entry);
      }
    }
    return whole;
  }

  private @Nullable Entry choose(
      Folder folder, String name, @Nullable Entry was, @Nullable Entry now) throws IOException {
    String path = Names.join(folder.path(), name);
    if (!Names.isSafe(folder.path(), name) || (Entry.leaf(was) != null && !allows(path))) {
      leaveOut(path, now);
      return was;
    }
    Entry inner = joinFolder(folder, path, was, now);
    Entry file = Entry.leaf(now);
    if (file == null) {
      return inner;
    }
    // With a file here, all that is left of the base's folder is hidden.
    if (inner != null || !allows(path)) {
      leaveOut(path, file);
      return inner;
    }
    if (Entry.leaf(was) == null && folder.ignores(path, false)) {
      note(Collector.IGNORED, path);
      return null;
    }
    return file;
  }

  private @Nullable Entry joinFolder(
      Folder outer, String path, @Nullable Entry was, @Nullable Entry now) throws IOException {
    if (Entry.tree(was) == null && Entry.tree(now) == null) {
      return null;
    }
    Map<String, Entry> inBase = trees.read(Entry.tree(was));
    Folder folder =
        new Folder(path, outer.rules().enter(trees, path, inBase), outer.ignores(path, true));
    Map<String, Entry> whole = join(folder, inBase, trees.read(Entry.tree(now)));
    if (Entry.tree(was) != null && whole.equals(inBase)) {
      return was;
    }
    return whole.isEmpty() ? null : new Entry(Entry.FOLDER, Trees.write(inserter, whole));
  }

  private void leaveOut(String path, @Nullable Entry returned) throws IOException {
    if (returned == null) {
      return;
    }
    List<String> left =
        returned.isFolder()
            ? trees.leaves(returned.id(), path).stream().map(Trees.Leaf::path).toList()
            : List.of(path);
    left.forEach(one -> note(allows(one) ? CLASH : OUTSIDE, one));
  }

  private boolean allows(String path) {
    return paths.allows(Names.shown(path));
  }

  private void note(String why, String path) {
    passedOver.computeIfAbsent(why, _ -> new TreeSet<>()).add(path);
  }
}
