package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.git.Clone;
import org.countersign.app.git.MergeResult;
import org.countersign.app.git.PushResult;
import org.countersign.app.git.Tip;
import org.countersign.app.git.Tree;
import org.countersign.app.run.Site;
import org.countersign.app.store.Database;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Event;
import org.countersign.core.flow.Progress;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.GateResult;
import org.countersign.core.team.ForgeSpec;
import org.jspecify.annotations.Nullable;

/**
 * A push cannot be rolled back, so a merge has three steps: store the exact commit and authorise
 * it; compare and swap the remote's branch; record the outcome.
 */
@Service
final class Merges {
  private final Database database;
  private final TaskCommits commits;
  private final MergeAuthority authority;
  private final Gating gating;
  private final ForgeMerges forge;

  @Inject
  Merges(
      Database database,
      TaskCommits commits,
      MergeAuthority authority,
      Gating gating,
      ForgeMerges forge) {
    this.forge = forge;
    this.database = database;
    this.commits = commits;
    this.authority = authority;
    this.gating = gating;
  }

  Event.Result prepare(Task task, Site site) {
    return site.repository().forge() == null
        ? build(task, site)
        : forge.patiently(task, site, () -> build(task, site));
  }

  private Event.Result build(Task task, Site site) {
    CommitId head = site.commit();
    gating.requireGrant(task, site);
    ForgeSpec onForge = site.repository().forge();
    // First, since a pull request that somebody has merged leaves nothing to merge.
    Optional<Event.Result> unready = onForge == null ? Optional.empty() : forge.publish(task, site);
    if (unready.isPresent()) {
      return unready.get();
    }
    Clone git = site.git();
    Tip tip = git.fetch(site.repository().branch());
    CommitId onto = tip.commit();
    // The head's parent is the old base, so pushing it would bring dropped commits back.
    boolean rewritten = !git.contains(onto, site.base());
    if (site.repository().deliver() == Delivery.Mode.BRANCH && !rewritten) {
      // Task numbers repeat between teams and installations that share a remote.
      String branch = "countersign/%s-%s".formatted(task.row().name(), head.shortId());
      return prepared(new Delivery(Delivery.Mode.BRANCH, branch, head), site.base(), null);
    }
    String moved = "%s has moved to %s".formatted(tip.branch(), onto.shortId());
    return switch (git.merge(onto, site.base(), head)) {
      case MergeResult.Conflict(Tree tree, List<String> paths) -> {
        String finding =
            "%s, and the change conflicts with it in: %s. The workspace holds both sides. Resolve each conflict."
                .formatted(moved, String.join(", ", paths.stream().limit(50).toList()));
        // The notes explain the conflicts that have no markers, as with a deleted file.
        List<String> findings = Stream.concat(Stream.of(finding), tree.notes().stream()).toList();
        yield backToWorker(task, site, tree, onto, paths, findings);
      }
      case MergeResult.Clean(Tree tree) when rewritten -> {
        String finding =
            moved
                + " by a rewrite of its history. The workspace holds the change on the new base. Check that it still fits.";
        yield backToWorker(task, site, tree, onto, List.of(), List.of(finding));
      }
      case MergeResult.Clean(Tree tree) when onForge != null && git.sameTree(tree, onto) ->
          new Event.Stopped(
              false,
              "%s has this change already, so there is nothing to merge. Cancel the task."
                  .formatted(tip.branch()));
      case MergeResult.Clean(Tree tree) when needsTip(onForge) && !onto.equals(site.base()) -> {
        String finding =
            moved
                + ", and the forge needs the change on top of it. The workspace holds the change on the new base. Check that it still fits.";
        yield backToWorker(task, site, tree, onto, List.of(), List.of(finding));
      }
      case MergeResult.Clean(Tree tree) -> {
        Optional<Event.Result> unchecked =
            onForge == null ? Optional.empty() : forge.awaitChecks(task, site);
        if (unchecked.isPresent()) {
          yield unchecked.get();
        }
        CommitId merge = commits.commitMerge(task, git, tree, onto, head);
        Delivery delivery = new Delivery(Delivery.Mode.MERGE, tip.branch(), merge);
        if (onto.equals(site.base())) {
          yield prepared(delivery, onto, null);
        }
        GateResult again = gating.judge(task, site.at(merge, onto), List.of());
        if (again.stalls() || (again.scan() != null && again.scan().halts())) {
          yield new Event.Gated(again);
        }
        if (again.green()) {
          // A link on the new base can turn any file into a trust root.
          GateResult first = Objects.requireNonNull(task.row().progress().gate());
          if (Gating.occasions(task, site, first)
              .containsAll(Gating.occasions(task, site.at(merge, onto), again))) {
            // The gate took its time, in which somebody may have acted on the forge.
            Event.Result ready = prepared(delivery, onto, again);
            yield onForge == null ? ready : forge.publish(task, site).orElse(ready);
          }
          String finding =
              moved
                  + ", and the merge with it needs a security verdict of its own. The workspace holds that merge. Check that it still fits.";
          yield backToWorker(task, site, tree, onto, List.of(), List.of(finding));
        }
        List<String> findings = new ArrayList<>(again.findings());
        findings.addFirst(
            moved + ", and the gate is red on the merge with it. The workspace holds that merge.");
        yield backToWorker(task, site, tree, onto, List.of(), findings);
      }
    };
  }

  private static boolean needsTip(@Nullable ForgeSpec forge) {
    return forge != null
        && (forge.upToDate() || forge.mergeMethod() == ForgeSpec.MergeMethod.FAST_FORWARD);
  }

  private static Event.Result prepared(
      Delivery delivery, CommitId onto, @Nullable GateResult gate) {
    return new Event.MergePrepared(new Progress.Merge(delivery, onto), gate);
  }

  private Event.Result backToWorker(
      Task task,
      Site site,
      Tree tree,
      CommitId base,
      List<String> conflicts,
      List<String> findings) {
    Progress progress = task.row().progress();
    CommitId head =
        commits.commitWork(task, site.git(), tree, base, Objects.requireNonNull(progress.worker()));
    return new Event.BaseMoved(base, head, conflicts, findings);
  }

  /**
   * Safe to repeat: whenever the push does not go through, the remote is asked whether it already
   * has.
   */
  Event.Result push(Task task, Site site) {
    Progress.Merge merge = Objects.requireNonNull(task.row().progress().authorised());
    database.run(task.team().organisation(), tx -> authority.requireAuthorised(tx, task, merge));
    if (site.repository().forge() != null) {
      return forge.merge(task, site, merge);
    }
    Delivery delivery = merge.delivery();
    Clone git = site.git();
    boolean ownBranch = delivery.mode() == Delivery.Mode.BRANCH;
    CommitId expected = ownBranch ? null : merge.onto();
    PushResult result;
    try {
      if (!git.has(merge.onto())) {
        git.fetch(site.repository().branch());
      }
      commits.restore(task, git, delivery.commit());
      result = git.push(delivery.commit(), delivery.branch(), expected);
    } catch (Refusal unanswered) {
      // A push that timed out may still land, for as long as the branch stays where it was.
      if (Objects.equals(tipOf(git, delivery), expected)) {
        throw unsettled(unanswered);
      }
      result = new PushResult.Moved();
    }
    if (result instanceof PushResult.Pushed || remoteHas(git, delivery)) {
      return new Event.Pushed();
    }
    return result instanceof PushResult.Rejected(String reason)
        ? new Event.NotPushed(false, reason)
        : new Event.NotPushed(
            !ownBranch,
            "Somebody else pushed to %s at the same time. Retry when it is quiet."
                .formatted(delivery.branch()));
  }

  private static boolean remoteHas(Clone git, Delivery delivery) {
    CommitId tip = tipOf(git, delivery);
    return tip != null && git.contains(tip, delivery.commit());
  }

  private static @Nullable CommitId tipOf(Clone git, Delivery delivery) {
    try {
      return git.fetchIfPresent(delivery.branch()).orElse(null);
    } catch (Refusal unanswered) {
      throw unsettled(unanswered);
    }
  }

  private static Refusal unsettled(Refusal cause) {
    return Refusal.unavailable(
        "merge-unsettled",
        "The merge is authorised, but it is not known whether the remote has it. "
            + cause.getMessage(),
        "A retry pushes the same commit again, and asks.");
  }
}
