package org.countersign.app.git;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.jspecify.annotations.Nullable;

/**
 * Does to a result what the clean filter of Git LFS does. A pointer that the bot has made up is
 * left out, since it could name the object of a file that the bot may not read.
 */
final class LfsCleaner {
  private final Trees trees;
  private final ObjectInserter inserter;
  private final LfsStore lfs;
  private final Sight sight;
  private final Set<ObjectId> shown = new HashSet<>();

  LfsCleaner(Trees trees, ObjectInserter inserter, LfsStore lfs, Sight sight) {
    this.trees = trees;
    this.inserter = inserter;
    this.lfs = lfs;
    this.sight = sight;
  }

  /** Takes a whole tree, whose own attributes count. */
  Tree clean(Tree result) throws IOException {
    ObjectId tree = ObjectId.fromString(result.id());
    ObjectId base = trees.of(sight.realBase());
    Attributes attributes = new Attributes(trees);
    Map<String, @Nullable Entry> edits = new HashMap<>();
    List<String> madeUp = new ArrayList<>();
    for (Trees.Difference change : trees.differences(trees.of(sight.realCommit()), tree)) {
      Entry file = change.after();
      if (file == null
          || !file.isFile()
          || hasBlob(change.before(), file)
          || hasBlob(trees.at(base, change.path()), file)) {
        continue;
      }
      if (readsAsPointer(file)) {
        if (!wasShown(file)) {
          edits.put(change.path(), change.before());
          madeUp.add(change.path());
        }
      } else if (attributes.givesToLfs(tree, change.path()) && trees.size(file) > 0) {
        edits.put(change.path(), pointerTo(change.path(), file));
      }
    }
    if (edits.isEmpty()) {
      return result;
    }
    List<String> notes = new ArrayList<>(result.notes());
    if (!madeUp.isEmpty()) {
      notes.add(
          "Left out, as only the server writes LFS pointers: %s.".formatted(Names.listed(madeUp)));
    }
    return new Tree(Trees.write(inserter, edited(tree, edits)).name(), notes);
  }

  private static boolean hasBlob(@Nullable Entry entry, Entry file) {
    return entry != null && entry.isFile() && entry.id().equals(file.id());
  }

  /** Git LFS would, also if more follows its first bytes. */
  private boolean readsAsPointer(Entry file) throws IOException {
    try (InputStream in = trees.open(file).openStream()) {
      return LfsPointer.parse(in.readNBytes(LfsPointer.LONGEST)) != null;
    }
  }

  /** A pointer that the workspace held may be moved or copied. */
  private boolean wasShown(Entry file) throws IOException {
    if (shown.isEmpty()) {
      trees.leaves(trees.of(sight.commit())).forEach(leaf -> shown.add(leaf.entry().id()));
    }
    return shown.contains(file.id());
  }

  private Entry pointerTo(String path, Entry file) throws IOException {
    if (trees.size(file) > LfsStore.LARGEST_OBJECT) {
      throw Collector.tooLarge(LfsStore.LARGEST_OBJECT + " bytes in one LFS file", path);
    }
    try (InputStream in = trees.open(file).openStream()) {
      return new Entry(file.mode(), inserter.insert(Constants.OBJ_BLOB, lfs.add(in).text()));
    }
  }

  /** The edits go by paths from this tree on, and null deletes. */
  private Map<String, Entry> edited(ObjectId tree, Map<String, @Nullable Entry> edits)
      throws IOException {
    Map<String, @Nullable Entry> own = new HashMap<>();
    Map<String, Map<String, @Nullable Entry>> below = new HashMap<>();
    edits.forEach((path, entry) -> {
      String[] parts = path.split("/", 2);
      (parts.length == 1 ? own : below.computeIfAbsent(parts[0], _ -> new HashMap<>()))
          .put(parts[parts.length - 1], entry);
    });
    Map<String, Entry> entries = new HashMap<>(trees.read(tree));
    for (Map.Entry<String, Map<String, @Nullable Entry>> folder : below.entrySet()) {
      Map<String, Entry> inner =
          edited(Objects.requireNonNull(entries.get(folder.getKey())).id(), folder.getValue());
      own.put(
          folder.getKey(),
          inner.isEmpty() ? null : new Entry(Entry.FOLDER, Trees.write(inserter, inner)));
    }
    own.forEach((name, entry) -> entries.compute(name, (_, _) -> entry));
    return entries;
  }
}
