package org.countersign.app.git;

import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/**
 * A remote's branches.
 *
 * @param head the branch that the remote's HEAD names, if it names one
 */
record Branches(SortedMap<String, ObjectId> tips, @Nullable String head) {
  static Branches under(String prefix, Collection<Ref> refs, @Nullable Ref head) {
    SortedMap<String, ObjectId> tips = new TreeMap<>();
    for (Ref ref : refs) {
      ObjectId tip = ref.getObjectId();
      if (tip != null && ref.getName().startsWith(prefix)) {
        tips.put(ref.getName().substring(prefix.length()), tip);
      }
    }
    boolean named = head != null && head.isSymbolic();
    return new Branches(
        tips,
        named ? Repository.shortenRefName(Objects.requireNonNull(head).getLeaf().getName()) : null);
  }

  static void requireValid(String branch) {
    if (!Repository.isValidRefName(Constants.R_HEADS + branch)
        || branch.contains(".lock/")
        || branch.startsWith("-")
        || branch.equals(Constants.HEAD)) {
      throw Refusal.badInput(
          "branch-invalid",
          "\"%s\" cannot be the name of a branch.".formatted(Names.quoted(Names.raw(branch))),
          "Correct `branch` in the team file.");
    }
  }

  Optional<Tip> find(String branch) {
    return Optional.ofNullable(tips.get(branch))
        .map(id -> new Tip(branch, new CommitId(id.name())));
  }

  Optional<Tip> byDefault() {
    return Stream.of(head, tips.size() == 1 ? tips.firstKey() : null, "main", "master")
        .filter(Objects::nonNull)
        .flatMap(branch -> find(branch).stream())
        .findFirst();
  }

  Tip choose(String repository, @Nullable String branch) {
    if (tips.isEmpty()) {
      throw Refusal.refused(
          "repository-empty",
          "Repository %s is empty: it needs a first commit.".formatted(repository),
          "Push a commit to it, then retry.");
    }
    String lacking = branch == null ? "default branch" : "branch " + branch;
    return (branch == null ? byDefault() : find(branch))
        .orElseThrow(() ->
            Refusal.refused(
                "branch-missing",
                "Repository %s has no %s. It has: %s."
                    .formatted(
                        repository,
                        lacking,
                        Names.listed(tips.keySet().stream().map(Names::raw).toList())),
                "Set `branch` in the team file to one of these."));
  }
}
