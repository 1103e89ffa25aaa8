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
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.jspecify.annotations.Nullable;

/** Puts what came back from a sandbox into the real tree. Its notes name no hidden path. */
final class Widener {
  private static final String OUTSIDE = "Left out, as they are outside the granted paths";
  private static final String CLASH =
      "Left out, as something outside the granted paths is in their place";

  private static final String UNWRITABLE =
      "Left as they were, as the bot's sandbox does not let it write them";
  private static final String KEPT_IN_PLACE =
      "Left out, as something that the bot may not change is in their place";

  private final Trees trees;
  private final ObjectInserter inserter;
  private final Sight sight;
  private final Map<String, Set<String>> passedOver = new TreeMap<>();
  private int visited;

  /**
   * A folder being put together.
   *
   * @param ignored whether the base's ignore rules cover all that is new in it
   */
  private record Folder(
      String path, Map<String, Entry> inBase, IgnoreRules rules, boolean ignored) {
    boolean ignores(String inner, boolean isFolder) {
      return ignored || rules.covers(inner, isFolder);
    }
  }

  Widener(Trees trees, ObjectInserter inserter, Sight sight) {
    this.trees = trees;
    this.inserter = inserter;
    this.sight = sight;
  }

  Tree widen(Tree narrowed) throws IOException {
    ObjectId returned = Commits.stillCached(trees.reader(), narrowed);
    // Another bot, with other paths, may have made the commit. A grant is the same for all.
    ObjectId real = trees.of(sight.granted() == null ? sight.realCommit() : sight.realBase());
    if (sight.granted() == null
        && !sight.standsIn()
        && trees.differences(real, returned).stream().allMatch(changed -> allows(changed.path()))) {
      return narrowed;
    }
    Map<String, Entry> inBase = trees.read(trees.of(sight.realBase()));
    Map<String, Entry> before = trees.read(real);
    Map<String, Entry> whole =
        join(
            new Folder("", inBase, IgnoreRules.NONE.enter(trees, "", inBase), false),
            before,
            trees.read(returned));
    List<String> notes = new ArrayList<>(narrowed.notes());
    passedOver.forEach((why, left) -> notes.add(why + ": " + Names.listed(left) + "."));
    return new Tree((whole.equals(before) ? real : Trees.write(inserter, whole)).name(), notes);
  }

  private Map<String, Entry> join(
      Folder folder, Map<String, Entry> before, Map<String, Entry> returned) throws IOException {
    Set<String> names = new HashSet<>(before.keySet());
    names.addAll(returned.keySet());
    Map<String, Entry> whole = new HashMap<>();
    for (String name : names) {
      Trees.requireWithinLimits(0, ++visited);
      Entry entry = choose(folder, name, before.get(name), returned.get(name));
      if (entry != null) {
        whole.put(name, entry);
      }
    }
    return whole;
  }

  private @Nullable Entry choose(
      Folder folder, String name, @Nullable Entry was, @Nullable Entry now) throws IOException {
    String path = Names.join(folder.path(), name);
    if (!Names.isSafe(folder.path(), name)) {
      leaveOut(path, now);
      return was;
    }
    if (Entry.leaf(was) != null && !allows(path)) {
      boolean shown = sight.shows(Names.shown(path));
      if (shown && Entry.leaf(now) == null) {
        note(UNWRITABLE, path);
      }
      // That a hidden file has the very content which the bot wrote must not show.
      leaveOut(path, shown && Entry.same(was, now) ? null : now);
      return was;
    }
    Entry inner = joinFolder(folder, name, was, now);
    Entry file = Entry.leaf(now);
    if (file == null) {
      return inner;
    }
    // With a file here, all that is left of the folder is what the bot may not change.
    if (inner != null || !allows(path)) {
      leaveOut(path, file);
      return inner;
    }
    if (Entry.leaf(was) == null
        && Entry.leaf(folder.inBase().get(name)) == null
        && folder.ignores(path, false)) {
      note(Collector.IGNORED, path);
      return null;
    }
    return file;
  }

  private @Nullable Entry joinFolder(
      Folder outer, String name, @Nullable Entry was, @Nullable Entry now) throws IOException {
    if (Entry.tree(was) == null && Entry.tree(now) == null) {
      return null;
    }
    String path = Names.join(outer.path(), name);
    Map<String, Entry> inBase = trees.read(Entry.tree(outer.inBase().get(name)));
    Map<String, Entry> before = trees.read(Entry.tree(was));
    Folder folder =
        new Folder(
            path, inBase, outer.rules().enter(trees, path, inBase), outer.ignores(path, true));
    Map<String, Entry> whole = join(folder, before, trees.read(Entry.tree(now)));
    if (Entry.tree(was) != null && whole.equals(before)) {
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
    left.forEach(one -> note(why(one), one));
  }

  private String why(String path) {
    if (allows(path)) {
      return sight.granted() == null ? KEPT_IN_PLACE : CLASH;
    }
    return sight.isGranted(Names.shown(path)) ? UNWRITABLE : OUTSIDE;
  }

  private boolean allows(String path) {
    return sight.letsChange(Names.shown(path));
  }

  private void note(String why, String path) {
    passedOver.computeIfAbsent(why, _ -> new TreeSet<>()).add(path);
  }
}
