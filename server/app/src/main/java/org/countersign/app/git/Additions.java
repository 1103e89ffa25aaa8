package org.countersign.app.git;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.countersign.core.scan.Scanner;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * What a change adds, as streams. Attributes play no part, so a repository cannot hide anything.
 */
public final class Additions {
  /** Is given each addition in turn. */
  public interface Reader {
    /** {@code part} is as much of the path's end as the base lacks. */
    void name(String path, String part);

    /** A file's whole new content, or a link's target. */
    void content(String path, String id, InputStream content, Scanner.Added lines)
        throws IOException;
  }

  /** A text that becomes a table gains formulas, and so has not merely moved. */
  private record Blob(ObjectId id, boolean table) {}

  private final Contents contents;
  private final Trees trees;

  Additions(Contents contents) {
    this.contents = contents;
    trees = contents.trees();
  }

  void read(ObjectId base, ObjectId head, Reader reader) throws IOException {
    List<Trees.Difference> change = trees.differences(base, head);
    contents.prepare(change, LfsStore.LARGEST_OBJECT);
    Set<Blob> replaced = new HashSet<>();
    Map<Boolean, KnownLines> deleted = Map.of(true, new KnownLines(), false, new KnownLines());
    for (Trees.Difference file : change) {
      Entry before = file.before();
      Entry after = file.after();
      boolean table = Scanner.isTable(file.path());
      if (before != null && (after == null || !after.id().equals(before.id()))) {
        replaced.add(new Blob(before.id(), table));
      }
      if (after == null) {
        learn(Objects.requireNonNull(deleted.get(table)), before);
      }
    }
    for (Trees.Difference file : change) {
      Entry before = file.before();
      Entry after = file.after();
      if (after == null) {
        continue;
      }
      String path = Names.shown(file.path());
      boolean table = Scanner.isTable(file.path());
      if (before == null) {
        reader.name(path, Names.shown(newPart(base, file.path())));
      }
      if (after.isSubmodule()
          || replaced.contains(new Blob(after.id(), table))
          || (before != null && before.id().equals(after.id()))) {
        continue;
      }
      // A new file may be a deleted one that was also edited.
      KnownLines known =
          before == null
              ? Objects.requireNonNull(deleted.get(table))
              : learn(new KnownLines(), before);
      Scanner.Added lines;
      try (InputStream in = contents.open(after)) {
        lines = known.addedIn(in);
      }
      try (InputStream in = contents.open(after)) {
        reader.content(path, after.id().name(), in, lines);
      }
    }
  }

  private KnownLines learn(KnownLines known, @Nullable Entry file) throws IOException {
    if (file != null && !file.isSubmodule()) {
      try (InputStream in = contents.openAtHand(file)) {
        known.learn(in);
      }
    }
    return known;
  }

  private String newPart(ObjectId base, String path) throws IOException {
    String shared = Names.parent(path);
    while (!shared.isEmpty() && trees.at(base, shared) == null) {
      shared = Names.parent(shared);
    }
    return shared.isEmpty() ? path : path.substring(shared.length() + 1);
  }
}
