package org.countersign.app.git;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.countersign.core.Refusal;
import org.countersign.core.mask.SecretMask;
import org.eclipse.jgit.lib.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a change that adds a secret. It counts over the whole change, so that a file in which the
 * base has one can still be edited, moved or deleted.
 */
final class SecretScreen {
  private final Contents contents;
  private final Trees trees;
  private final SecretMask mask;

  SecretScreen(Contents contents, SecretMask mask) {
    this.contents = contents;
    trees = contents.trees();
    this.mask = mask;
  }

  void requireNoneAdded(ObjectId base, ObjectId tree) throws IOException {
    if (mask.isEmpty()) {
      return;
    }
    List<Trees.Difference> change = trees.differences(base, tree);
    Map<String, Long> added = new TreeMap<>();
    Map<String, Map<String, Long>> addedByPath = new HashMap<>();
    for (Trees.Difference file : change) {
      Map<String, Long> counts = count(file.path(), file.after(), base);
      if (!counts.isEmpty()) {
        addedByPath.put(file.path(), counts);
        add(added, counts, 1);
      }
    }
    if (added.isEmpty()) {
      return;
    }
    for (Trees.Difference file : change) {
      Map<String, Long> counts = count(file.path(), file.before(), tree);
      add(added, counts, -1);
      add(addedByPath.computeIfAbsent(file.path(), _ -> new HashMap<>()), counts, -1);
    }
    added.values().removeIf(count -> count <= 0);
    if (!added.isEmpty()) {
      throw refusal(added.keySet(), addedByPath);
    }
  }

  /** In the content, and in as much of the path as the other tree lacks. */
  private Map<String, Long> count(String path, @Nullable Entry entry, ObjectId other)
      throws IOException {
    if (entry == null) {
      return Map.of();
    }
    Map<String, Long> counts = new HashMap<>(inName(path));
    if (!counts.isEmpty()) {
      String shared = path;
      while (!shared.isEmpty() && trees.at(other, shared) == null) {
        shared = Names.parent(shared);
      }
      add(counts, inName(shared), -1);
    }
    if (!entry.isSubmodule()) {
      try (InputStream in = contents.openAtHand(entry)) {
        add(counts, mask.count(in), 1);
      }
    }
    return counts;
  }

  private Map<String, Long> inName(String path) throws IOException {
    return mask.count(new ByteArrayInputStream(Names.bytes(path)));
  }

  private static void add(Map<String, Long> sums, Map<String, Long> counts, int sign) {
    counts.forEach((secret, count) -> sums.merge(secret, sign * count, Long::sum));
  }

  private Refusal refusal(Set<String> secrets, Map<String, Map<String, Long>> addedByPath) {
    Set<String> paths = new TreeSet<>();
    addedByPath.forEach((path, counts) -> {
      if (secrets.stream().anyMatch(secret -> counts.getOrDefault(secret, 0L) > 0)) {
        paths.add(Names.raw(mask.in(Names.bytes(path))));
      }
    });
    return Refusal.refused(
        "secret-in-result",
        "Its change adds the team's secret %s in %s, so nothing of this run was kept."
            .formatted(String.join(" and ", secrets), Names.listed(paths)),
        "No sandbox is given a secret: find out where the bot read it, and replace it.");
  }
}
