package org.countersign.app.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.countersign.core.danger.Touch;
import org.eclipse.jgit.api.errors.CanceledException;
import org.eclipse.jgit.diff.DiffConfig;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.diff.RenameDetector;
import org.eclipse.jgit.lib.AbbreviatedObjectId;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** What differs between two trees, with renames paired, and with what differs behind links. */
final class Touches {
  private final Trees trees;
  private final Links before;
  private final Links after;
  private final List<Touch> found = new ArrayList<>();
  private final Set<List<@Nullable ObjectId>> entered = new HashSet<>();
  private int visited;

  private Touches(Trees trees, ObjectId base, ObjectId head) {
    this.trees = trees;
    before = new Links(trees, base);
    after = new Links(trees, head);
  }

  static List<Touch> between(Trees trees, ObjectId base, ObjectId head) throws IOException {
    Touches touches = new Touches(trees, base, head);
    touches.addPaired(trees.differences(base, head));
    return touches.withLinks(base, head, _ -> true);
  }

  /** Only what differs behind the links with such a path. */
  static List<Touch> behind(Trees trees, ObjectId base, ObjectId head, Predicate<String> wanted)
      throws IOException {
    return new Touches(trees, base, head).withLinks(base, head, wanted);
  }

  private List<Touch> withLinks(ObjectId base, ObjectId head, Predicate<String> wanted)
      throws IOException {
    Set<String> links = new TreeSet<>();
    for (ObjectId tree : List.of(base, head)) {
      trees.leaves(tree).stream()
          .filter(leaf -> leaf.entry().isLink() && wanted.test(leaf.path()))
          .forEach(leaf -> links.add(leaf.path()));
    }
    for (String link : links) {
      addBehind(link);
    }
    return found.stream().distinct().toList();
  }

  private void addPaired(List<Trees.Difference> differences) throws IOException {
    Map<String, Trees.Difference> byPath = new HashMap<>();
    differences.forEach(each -> byPath.put(each.path(), each));
    Map<String, String> oldNames = oldNames(differences);
    Set<String> moved = new HashSet<>(oldNames.values());
    for (Trees.Difference each : differences) {
      Trees.Difference origin = byPath.get(oldNames.get(each.path()));
      if (origin != null) {
        add(each.path(), origin.path(), origin.before(), each.after(), false);
      } else if (!moved.contains(each.path())) {
        add(each.path(), null, each.before(), each.after(), false);
      }
    }
  }

  /** By new name. A rename that is not found stays a deletion and an addition. */
  private Map<String, String> oldNames(List<Trees.Difference> differences) throws IOException {
    RenameDetector detector = new RenameDetector(trees.reader(), new Config().get(DiffConfig.KEY));
    for (Trees.Difference each : differences) {
      if (each.before() == null || each.after() == null) {
        detector.add(new OneEnd(each));
      }
    }
    Map<String, String> oldNames = new HashMap<>();
    try {
      for (DiffEntry pair : detector.compute(trees.reader(), NullProgressMonitor.INSTANCE)) {
        if (pair.getChangeType() == DiffEntry.ChangeType.RENAME) {
          oldNames.put(pair.getNewPath(), pair.getOldPath());
        }
      }
    } catch (CanceledException e) {
      throw new IOException(e);
    }
    return oldNames;
  }

  private void addBehind(String path) throws IOException {
    Trees.requireWithinLimits(entered.size(), ++visited);
    Entry was = before.follow(path);
    Entry now = after.follow(path);
    if (!Entry.same(Entry.leaf(was), Entry.leaf(now))) {
      add(path, null, Entry.leaf(was), Entry.leaf(now), true);
    }
    // A link may lead to a folder above itself.
    List<@Nullable ObjectId> folders = Arrays.asList(Entry.tree(was), Entry.tree(now));
    if (!Objects.equals(Entry.tree(was), Entry.tree(now)) && entered.add(folders)) {
      Set<String> names = new TreeSet<>(trees.read(Entry.tree(was)).keySet());
      names.addAll(trees.read(Entry.tree(now)).keySet());
      for (String name : names) {
        addBehind(Names.join(path, name));
      }
      entered.remove(folders);
    }
  }

  private void add(
      String path,
      @Nullable String from,
      @Nullable Entry was,
      @Nullable Entry now,
      boolean throughLink) {
    Change change = new Trees.Difference(path, was, now, true).change();
    Touch.Way way =
        switch (change.kind()) {
          case ADDED -> Touch.Way.ADDED;
          case DELETED -> Touch.Way.DELETED;
          case MODIFIED -> from == null ? Touch.Way.MODIFIED : Touch.Way.RENAMED;
        };
    found.add(
        new Touch(
            way,
            change.path(),
            from == null ? null : Names.shown(from),
            change.oldMode(),
            change.newMode(),
            now == null ? null : now.id().name(),
            throughLink));
  }

  /** An addition or a deletion. JGit makes its own only from a walk that changes names. */
  private static final class OneEnd extends DiffEntry {
    OneEnd(Trees.Difference difference) {
      Entry was = difference.before();
      Entry now = difference.after();
      changeType = was == null ? ChangeType.ADD : ChangeType.DELETE;
      oldPath = was == null ? DEV_NULL : difference.path();
      newPath = now == null ? DEV_NULL : difference.path();
      oldMode = modeOf(was);
      newMode = modeOf(now);
      oldId = AbbreviatedObjectId.fromObjectId(was == null ? ObjectId.zeroId() : was.id());
      newId = AbbreviatedObjectId.fromObjectId(now == null ? ObjectId.zeroId() : now.id());
    }

    private static FileMode modeOf(@Nullable Entry entry) {
      return entry == null
          ? FileMode.MISSING
          : FileMode.fromBits(Integer.parseInt(entry.plainMode(), 8));
    }
  }
}
