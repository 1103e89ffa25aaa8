package org.countersign.core.evidence;

import static org.countersign.core.evidence.Acts.last;
import static org.countersign.core.evidence.Acts.ofKind;
import static org.countersign.core.evidence.Acts.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.countersign.core.CommitId;
import org.countersign.core.ledger.Act;
import org.countersign.core.task.Delivery;
import tools.jackson.databind.JsonNode;

/**
 * What a task's chain must hold before a merge. The server asks before it authorises one, and the
 * verifier asks again. Evidence that passed must pass for ever, so a new rule may only apply to
 * entries that call for it.
 */
public final class MergeRules {
  private MergeRules() {}

  /**
   * What stands in the way of delivering {@code head} as {@code mergeCommit} on top of {@code
   * mergeBase}, in plain words.
   */
  public static List<String> problems(
      List<? extends Act> taskChain,
      CommitId head,
      CommitId mergeCommit,
      CommitId mergeBase,
      Delivery.Mode mode) {
    return weigh(taskChain, head, mergeCommit, mergeBase, mode).problems();
  }

  /** The acts that allow the merge, in the order in which a person would tell them. */
  record Weighed(List<Act> grounds, List<String> problems) {}

  static Weighed weigh(
      List<? extends Act> chain,
      CommitId head,
      CommitId mergeCommit,
      CommitId mergeBase,
      Delivery.Mode mode) {
    if (chain.isEmpty() || !ofKind("task-submitted").test(chain.getFirst())) {
      return refused("The task's chain does not start with its submission.");
    }
    if (chain.stream().anyMatch(ofKind("merged"))) {
      return refused("The task has been merged already.");
    }
    Act submitted = chain.getFirst();
    JsonNode needed = submitted.data().path("reviews_needed");
    if (!needed.isIntegralNumber() || !needed.canConvertToInt() || needed.intValue() < 0) {
      return refused("The task's submission does not say how many reviews it needs.");
    }
    Act work = last(chain, ofKind("work-done")).orElse(null);
    if (work == null || !text(work, "commit").equals(head.hex())) {
      return refused("Commit " + head.shortId() + " is not the task's latest work.");
    }
    if (text(work, "bot").isEmpty() || text(work, "base").isEmpty()) {
      return refused("The work on " + head.shortId() + " does not name its bot and its base.");
    }
    Act start = last(chain, ofKind("work-done").or(MergeRules::voidsReviews)).orElseThrow();
    List<? extends Act> since = chain.subList(chain.lastIndexOf(start) + 1, chain.size());
    List<Act> grounds = new ArrayList<>(List.of(submitted, work));
    List<String> problems = new ArrayList<>();

    greenGate(since, head)
        .ifPresentOrElse(
            grounds::add, () -> problems.add("The gate is not green on " + head.shortId() + "."));

    List<? extends Act> reviews =
        since.stream().filter(ofKind("review", head.hex())).filter(r -> approves(r, work)).toList();
    grounds.addAll(reviews);
    Optional<? extends Act> waived = last(since, ofKind("review-waived", head.hex()));
    if (reviews.size() < needed.intValue() && waived.isPresent()) {
      grounds.add(waived.get());
    } else if (reviews.size() < needed.intValue()) {
      problems.add(
          "Commit %s has %d of the %d approving reviews that it needs from a bot other than its author."
              .formatted(head.shortId(), reviews.size(), needed.intValue()));
    }

    last(
            since,
            ofKind("approved", head.hex()).and(MergeRules::isPersons).or(MergeRules::voidsApproval))
        .filter(ofKind("approved"))
        .ifPresentOrElse(
            grounds::add, () -> problems.add("No person approved " + head.shortId() + "."));

    DangersFound.problem(since, mergeCommit).ifPresent(problems::add);
    SecurityRules.weigh(chain, head, grounds, problems);

    if (mode == Delivery.Mode.BRANCH && !mergeCommit.equals(head)) {
      problems.add("The commit for the branch is not the approved " + head.shortId() + ".");
    }
    if (mode == Delivery.Mode.MERGE && !text(work, "base").equals(mergeBase.hex())) {
      greenGate(since, mergeCommit)
          .ifPresentOrElse(
              grounds::add,
              () ->
                  problems.add(
                      "The base moved to %s, and the gate is not green on the merge result %s."
                          .formatted(mergeBase.shortId(), mergeCommit.shortId())));
    }
    return new Weighed(grounds, problems);
  }

  /** The last word of the gate on this commit, if it is green. */
  private static Optional<? extends Act> greenGate(List<? extends Act> acts, CommitId commit) {
    return last(acts, ofKind("gate", commit.hex()))
        .filter(gate -> gate.data().path("green").booleanValue(false));
  }

  private static boolean isPersons(Act act) {
    return act.actor().startsWith("person:");
  }

  private static boolean voidsApproval(Act act) {
    return ofKind("cancelled").or(ofKind("changes-requested")).test(act)
        || act.data().path("voids_approval").booleanValue(false);
  }

  private static boolean voidsReviews(Act act) {
    return act.data().path("voids_reviews").booleanValue(false);
  }

  private static boolean approves(Act review, Act work) {
    String reviewer = text(review, "bot");
    return text(review, "verdict").equals("approve")
        && !reviewer.isEmpty()
        && !reviewer.equals(text(work, "bot"));
  }

  private static Weighed refused(String problem) {
    return new Weighed(List.of(), List.of(problem));
  }
}
