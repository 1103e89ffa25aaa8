package org.countersign.app.git;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/** Follows symbolic links inside a tree, as the kernel would in a checkout of it. */
final class Links {
  private static final int LONGEST_CHAIN = 40;

  private sealed interface Destination {}

  /** A path in the repository, at which there need be nothing. */
  private record Inside(@Nullable Inside parent, String path, @Nullable Entry entry)
      implements Destination {}

  private record Escape(String how) implements Destination {}

  /** A loop, or a link that no disk can hold. */
  private record Nowhere() implements Destination {}

  private final Trees trees;
  private final Inside root;
  private final Map<String, Destination> followed = new HashMap<>();

  Links(Trees trees, ObjectId tree) {
    this.trees = trees;
    this.root = new Inside(null, "", new Entry(Entry.FOLDER, tree));
  }

  /** What is at the end of the path, or null if that is nothing in the tree. */
  @Nullable Entry follow(String path) throws IOException {
    return walk(root, path, 0) instanceof Inside inside ? inside.entry() : null;
  }

  /** An untouched link can come to escape through another, so all are followed. */
  static List<String> newlyEscaping(Trees trees, ObjectId base, ObjectId head) throws IOException {
    Links before = new Links(trees, base);
    Links after = new Links(trees, head);
    List<String> sentences = new ArrayList<>();
    for (Trees.Leaf leaf : trees.leaves(head)) {
      if (leaf.entry().isLink()
          && leaf.fits()
          && after.walk(after.root, leaf.path(), 0) instanceof Escape escape
          && !(Entry.same(trees.at(base, leaf.path()), leaf.entry())
              && before.walk(before.root, leaf.path(), 0) instanceof Escape)) {
        String target = Objects.requireNonNull(trees.target(leaf.entry()));
        sentences.add(
            "The link %s -> %s leads %s."
                .formatted(Names.quoted(leaf.path()), Names.quoted(target), escape.how()));
      }
    }
    return sentences;
  }

  /** The links that the head adds or points elsewhere. */
  static List<String> changed(Trees trees, ObjectId base, ObjectId head) throws IOException {
    List<String> paths = new ArrayList<>();
    for (Trees.Leaf leaf : trees.leaves(head)) {
      if (leaf.entry().isLink() && !Entry.same(trees.at(base, leaf.path()), leaf.entry())) {
        paths.add(Names.shown(leaf.path()));
      }
    }
    return paths;
  }

  private Destination walk(Inside start, String path, int chain) throws IOException {
    if (path.startsWith("/")) {
      return new Escape("out of the repository");
    }
    Inside at = start;
    for (String name : path.split("/", -1)) {
      Destination next = step(at, name, chain);
      if (!(next instanceof Inside inside)) {
        return next;
      }
      at = inside;
    }
    return at;
  }

  private Destination step(Inside at, String name, int chain) throws IOException {
    if (name.isEmpty() || name.equals(".")) {
      return at;
    }
    if (name.equals("..")) {
      return at.parent() == null ? new Escape("out of the repository") : at.parent();
    }
    if (Names.isDotGit(name)) {
      return new Escape("into .git");
    }
    Entry entry = trees.read(Entry.tree(at.entry())).get(name);
    if (entry == null) {
      // A build may create the missing folder, so the rest of the way still counts.
      return new Inside(at, "", null);
    }
    String path = Names.join(at.path(), name);
    if (!entry.isLink()) {
      return new Inside(at, path, entry);
    }
    Destination destination = followed.get(path);
    if (destination == null) {
      if (chain > LONGEST_CHAIN) {
        return new Escape("through too many other links to tell where it ends");
      }
      followed.put(path, new Nowhere());
      String target = trees.target(entry);
      destination = target == null ? new Nowhere() : walk(at, target, chain + 1);
      followed.put(path, destination);
    }
    return destination;
  }
}
