package org.countersign.core.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.evidence.SampleLedger.BASE;
import static org.countersign.core.evidence.SampleLedger.HEAD;
import static org.countersign.core.evidence.SampleLedger.MERGE;
import static org.countersign.core.evidence.SampleLedger.OTHER;
import static org.countersign.core.evidence.SampleLedger.TASK;
import static org.countersign.core.evidence.SampleLedger.approved;

import java.util.List;
import java.util.Map;
import org.countersign.core.CommitId;
import org.countersign.core.task.Delivery.Mode;
import org.junit.jupiter.api.Test;

class MergeRulesTest {
  private static final String NO_GATE = "The gate is not green on aaaaaaaaaa.";
  private static final String NO_APPROVAL = "No person approved aaaaaaaaaa.";

  @Test
  void gateReviewAndApprovalOnTheHeadSuffice() {
    assertThat(problems(approved())).isEmpty();
  }

  @Test
  void eachCountsOnlyForItsCommit() {
    assertThat(problems(worked(1).gate(OTHER, true).review(OTHER).approve(OTHER)))
        .containsExactly(NO_GATE, tooFewReviews(0, 1), NO_APPROVAL);
  }

  @Test
  void laterWorkVoidsThemEvenOnTheSameCommit() {
    assertThat(problems(approved().work(HEAD)))
        .containsExactly(NO_GATE, tooFewReviews(0, 1), NO_APPROVAL);
    assertThat(problems(approved().work(OTHER)))
        .containsExactly("Commit aaaaaaaaaa is not the task's latest work.");
  }

  @Test
  void theGatesLastWordCounts() {
    assertThat(problems(approved().gate(HEAD, false))).containsExactly(NO_GATE);
    assertThat(problems(approved().gate(HEAD, "true"))).containsExactly(NO_GATE);
    assertThat(problems(approved().gate(HEAD, false).gate(HEAD, true))).isEmpty();
  }

  @Test
  void onlyApprovingReviewsByAnotherBotCount() {
    SampleLedger ledger = worked(2).gate(HEAD, true).approve(HEAD).review(HEAD);
    ledger.review(HEAD, "coder", "approve").review(HEAD, "checker", "changes");
    assertThat(problems(ledger)).containsExactly(tooFewReviews(1, 2));
    assertThat(problems(ledger.review(HEAD))).isEmpty();
  }

  @Test
  void aWithdrawnApprovalCountsForNothing() {
    for (String kind : List.of("cancelled", "changes-requested", "retried")) {
      SampleLedger ledger = approved();
      ledger.add(
          TASK, kind, "server", kind.equals("retried") ? Map.of("voids_approval", true) : Map.of());
      assertThat(problems(ledger)).containsExactly(NO_APPROVAL);
      assertThat(problems(ledger.approve(HEAD))).isEmpty();
    }
  }

  @Test
  void onlyAPersonApproves() {
    SampleLedger ledger = worked(1).gate(HEAD, true).review(HEAD);
    ledger.add(TASK, "approved", "bot:checker", Map.of("commit", HEAD));
    ledger.add(TASK, "approved", "server", Map.of("commit", HEAD));
    assertThat(problems(ledger)).containsExactly(NO_APPROVAL);
  }

  @Test
  void aMovedBaseNeedsTheGateOnTheMergeResult() {
    assertThat(problems(approved(), MERGE, OTHER, Mode.MERGE))
        .containsExactly(
            "The base moved to dddddddddd, and the gate is not green on the merge result cccccccccc.");
    assertThat(problems(approved().gate(MERGE, false), MERGE, OTHER, Mode.MERGE)).hasSize(1);
    assertThat(problems(approved().gate(MERGE, true), MERGE, OTHER, Mode.MERGE)).isEmpty();
  }

  @Test
  void aBranchGetsTheHeadItselfWhereverTheBaseIs() {
    assertThat(problems(approved(), HEAD, OTHER, Mode.BRANCH)).isEmpty();
    assertThat(problems(approved(), MERGE, BASE, Mode.BRANCH))
        .containsExactly("The commit for the branch is not the approved aaaaaaaaaa.");
  }

  @Test
  void whatIsMissingNeverPasses() {
    assertThat(MergeRules.problems(List.of(), HEAD, MERGE, BASE, Mode.MERGE)).hasSize(1);
    assertThat(problems(worked(-1).gate(HEAD, true).approve(HEAD)))
        .containsExactly("The task's submission does not say how many reviews it needs.");
    SampleLedger nameless = new SampleLedger(1);
    nameless.add(TASK, "work-done", "bot:coder", Map.of("commit", HEAD, "base", BASE));
    assertThat(problems(nameless.gate(HEAD, true).review(HEAD, "coder", "approve").approve(HEAD)))
        .containsExactly("The work on aaaaaaaaaa does not name its bot and its base.");
  }

  private static SampleLedger worked(int reviewsNeeded) {
    return new SampleLedger(reviewsNeeded).work(HEAD);
  }

  private static String tooFewReviews(int has, int needs) {
    return "Commit aaaaaaaaaa has %d of the %d approving reviews that it needs from a bot other than its author."
        .formatted(has, needs);
  }

  private static List<String> problems(SampleLedger ledger) {
    return problems(ledger, MERGE, BASE, Mode.MERGE);
  }

  private static List<String> problems(
      SampleLedger ledger, CommitId commit, CommitId base, Mode mode) {
    return MergeRules.problems(ledger.chain(TASK), HEAD, commit, base, mode);
  }
}
