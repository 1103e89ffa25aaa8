package org.countersign.app.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.file.FileList;
import org.countersign.core.text.Printable;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/**
 * A commit as people see it: plain files by their paths. No link is followed, listed or replaced.
 */
public final class PlainFiles {
  /** What a commit says of itself. */
  public record Note(Instant at, @Nullable String task) {}

  private final Clone git;

  public PlainFiles(Clone git) {
    this.git = git;
  }

  public List<FileList.Item> list(CommitId commit) {
    return git.withTrees(
        List.of(commit),
        trees -> {
          List<FileList.Item> files = new ArrayList<>();
          for (Trees.Leaf leaf : trees.leaves(trees.of(commit))) {
            if (leaf.entry().isFile()) {
              files.add(new FileList.Item(Names.shown(leaf.path()), trees.size(leaf.entry())));
            }
          }
          return files;
        });
  }

  /** Empty if no file is there. */
  public Optional<Long> size(CommitId commit, String path) {
    return git.withTrees(
        List.of(commit),
        trees -> {
          Entry file = trees.at(trees.of(commit), Names.raw(path));
          return file != null && file.isFile()
              ? Optional.of(git.contents(trees).size(file))
              : Optional.empty();
        });
  }

  /** Writes a file that is known to be there. The stream stays open. */
  public void copy(CommitId commit, String path, OutputStream out) {
    git.streaming(
        List.of(commit),
        repository -> {
          try (Trees trees = new Trees(repository);
              InputStream in =
                  git.contents(trees)
                      .open(Objects.requireNonNull(trees.at(trees.of(commit), Names.raw(path))))) {
            in.transferTo(out);
          }
        });
  }

  /** Leaves out a name that could lead out of the folder in which it is unpacked. */
  public void zip(CommitId commit, OutputStream out) {
    git.streaming(
        List.of(commit),
        repository -> {
          try (Trees trees = new Trees(repository)) {
            ZipOutputStream zip = new ZipOutputStream(out, UTF_8);
            for (Trees.Leaf leaf : trees.leaves(trees.of(commit))) {
              if (leaf.fits() && leaf.entry().isFile()) {
                zip.putNextEntry(new ZipEntry(Names.shown(leaf.path()).replaceAll("[\\\\:]", "_")));
                trees.open(leaf.entry()).copyTo(zip);
              }
            }
            zip.finish();
          }
        });
  }

  public Note note(CommitId commit) {
    return git.withTrees(
        List.of(commit),
        trees -> {
          RevCommit parsed = trees.commit(Trees.id(commit));
          List<String> tasks = parsed.getFooterLines("Countersign-Task");
          return new Note(
              parsed.getCommitterIdent().getWhenAsInstant(),
              tasks.isEmpty() ? null : tasks.getLast());
        });
  }

  /** The commit's tree with these contents at their paths, and without the removed paths. */
  public Tree edit(CommitId commit, Map<String, byte[]> written, List<String> removed) {
    return git.inserting(
        List.of(commit),
        (trees, inserter) -> {
          Map<String, Entry> root = new HashMap<>(trees.read(trees.of(commit)));
          try (Trees edited = new Trees(inserter.newReader())) {
            for (Map.Entry<String, byte[]> file : written.entrySet()) {
              ObjectId blob = inserter.insert(Constants.OBJ_BLOB, file.getValue());
              put(edited, inserter, root, Names.raw(file.getKey()), blob, file.getKey());
            }
            for (String path : removed) {
              put(edited, inserter, root, Names.raw(path), null, path);
            }
          }
          return new Tree(Trees.write(inserter, root).name(), List.of());
        });
  }

  private static void put(
      Trees trees,
      ObjectInserter inserter,
      Map<String, Entry> folder,
      String rest,
      @Nullable ObjectId blob,
      String whole)
      throws IOException {
    String[] parts = rest.split("/", 2);
    Entry old = folder.get(parts[0]);
    if (old != null && !(parts.length == 1 ? old.isFile() : old.isFolder())) {
      throw Refusal.refused(
          "path-taken",
          "A file, folder or link of the same name is in the way of %s."
              .formatted(Printable.quoted(whole)),
          "Choose another name.");
    }
    if (parts.length == 1) {
      folder.compute(
          parts[0],
          (_, _) -> blob == null ? null : new Entry(old == null ? Entry.FILE : old.mode(), blob));
      return;
    }
    Map<String, Entry> below = new HashMap<>(trees.read(Entry.tree(old)));
    put(trees, inserter, below, parts[1], blob, whole);
    if (below.isEmpty()) {
      folder.remove(parts[0]);
    } else {
      folder.put(parts[0], new Entry(Entry.FOLDER, Trees.write(inserter, below)));
    }
  }
}
