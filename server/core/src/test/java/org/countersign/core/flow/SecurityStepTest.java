package org.countersign.core.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.flow.Flows.commit;

import java.util.List;
import org.countersign.core.Json;
import org.countersign.core.scan.Verdict;
import org.countersign.core.security.FindingKind;
import org.countersign.core.security.Occasion;
import org.countersign.core.security.SecurityCheck;
import org.countersign.core.security.SecurityFinding;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.ScanResult;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.Test;

class SecurityStepTest {
  private Interpreter interpreter = new Interpreter(Flows.CHANGE, 1);
  private Progress task = interpreter.start(commit(0), List.of()).progress();

  private void on(Event event) {
    task = interpreter.next(task, event).progress();
  }

  private void passGateAndReview(Verdict scanner) {
    on(new Event.Worked("coder", Event.Worked.Status.DONE, commit(1), "s", List.of()));
    on(
        new Event.Gated(
            new GateResult(commit(1), true, List.of(), List.of())
                .withScan(new ScanResult(scanner, List.of(), 0, List.of(), List.of(), null))
                .calling(List.of(Occasion.TRUST_ROOT))));
    on(
        new Event.Reviewed(
            "checker", commit(1).hex(), Review.Verdict.APPROVE, List.of(), List.of()));
  }

  private void report(SecurityFinding... findings) {
    on(new Event.Checked("warden", commit(1).hex(), List.of(findings), List.of(), null));
  }

  @Test
  void aCleanReportDoesNotLoosenTheScannersVerdict() {
    passGateAndReview(Verdict.CONDITIONAL_PASS);
    report();

    assertThat(task.reason()).contains("CONDITIONAL PASS");
    assertThat(task.security().verdicts().getFirst().rows()).containsExactly("scanner");
  }

  @Test
  void aFlowThatAsksNobodyStopsBeforeItsMerge() {
    interpreter =
        new Interpreter(
            FlowFile.parse(
                Flows.text("change")
                    .replace("approve: approval", "approve: merge")
                    .replace("kind: person", "kind: evaluator")),
            1);

    passGateAndReview(Verdict.PASS);

    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.reason()).contains("security verdict");
  }

  @Test
  void erasureTakesTheFindingsAndTheReasonAndLeavesTheVerdicts() {
    passGateAndReview(Verdict.PASS);
    report(new SecurityFinding(SecurityCheck.PATHWAYS, FindingKind.WAY_IN, "Quince"));
    on(new Event.Approved(commit(1).hex(), null, null, "Damson"));

    assertThat(Json.write(task)).contains("Quince", "Damson");
    assertThat(Json.write(task.withoutTexts()))
        .contains("way-in", "HALT")
        .doesNotContain("Quince", "Damson");
  }
}
