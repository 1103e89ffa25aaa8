package org.countersign.core.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.core.flow.Flows.commit;
import static org.countersign.core.task.Review.Verdict.APPROVE;
import static org.countersign.core.task.Review.Verdict.CHANGES;

import java.time.Instant;
import java.util.List;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterpreterTest {
  private static final Progress.Merge MERGE =
      new Progress.Merge(new Delivery(Delivery.Mode.MERGE, "main", commit(99)), commit(100));

  private Interpreter interpreter = new Interpreter(Flows.CHANGE, 1);
  private Progress task = interpreter.start(commit(100), List.of()).progress();
  private int commits;

  private List<Command> on(Event event) {
    Transition next = interpreter.next(task, event);
    task = next.progress();
    return next.commands();
  }

  private void work(boolean green) {
    on(new Event.Worked("coder", Event.Worked.Status.DONE, commit(++commits), "", List.of()));
    on(
        new Event.Gated(
            new GateResult(task.head(), green, green ? List.of() : List.of("red"), List.of())));
  }

  private void review(String bot, String named, Review.Verdict verdict) {
    on(new Event.Reviewed(bot, named, verdict, List.of(), List.of()));
  }

  private void round(Review.Verdict verdict) {
    work(true);
    review("checker", task.head().hex(), verdict);
  }

  private void approve() {
    round(APPROVE);
    on(new Event.Approved(task.head().hex()));
  }

  private void refuses(Event event, String code) {
    assertThatThrownBy(() -> on(event))
        .isInstanceOfSatisfying(Refusal.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @Test
  void aTaskHasThirtyRoundsWhateverItsLoopsHave() {
    String generous =
        Flows.text("change")
            .replace("gate: 1", "gate: 99\n  bugs: 99")
            .replace("rework: 2", "rework: 99")
            .replace("fix, loop: rework", "fix, loop: bugs");
    interpreter = new Interpreter(FlowFile.parse(generous), 1);
    for (int i = 0; i < 10; i++) {
      work(false);
      round(CHANGES);
      work(true);
      on(new Event.Reviewed("checker", task.head().hex(), CHANGES, List.of("[bug]"), List.of()));
    }
    assertThat(task.state()).isEqualTo(TaskState.RUNNING);
    work(false);
    assertThat(task.reason()).isEqualTo("The task has used all its 30 rounds.");
  }

  @Test
  void aRedGateGoesBackOnce() {
    work(false);
    assertThat(task.state()).isEqualTo(TaskState.RUNNING);
    round(CHANGES);
    work(false);
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(on(new Event.Retried("p", false))).contains(new Command.Start(Activity.WORK));
    assertThat(task.findings()).containsExactly("red");
  }

  @Test
  void aPersonsRoundsUseNoBudget() {
    for (int i = 0; i < 5; i++) {
      round(APPROVE);
      on(new Event.ChangesRequested("again"));
    }
    round(CHANGES);
    round(CHANGES);
    assertThat(task.state()).isEqualTo(TaskState.RUNNING);
    round(CHANGES);
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
  }

  @ParameterizedTest
  @CsvSource({
    "checker, 0, false",
    "checker, 6, false",
    "checker, 7, true",
    "checker, 40, true",
    "coder, 40, false"
  })
  void aVerdictCountsFromAnotherBotThatNamesTheHead(String bot, int digits, boolean counts) {
    work(true);
    review(bot, task.head().hex().substring(0, digits), APPROVE);
    assertThat(task.state()).isEqualTo(counts ? TaskState.READY : TaskState.RUNNING);
    assertThat(task.reviews()).hasSize(counts ? 1 : 0);
  }

  @Test
  void twoReviewsInARowWithoutAVerdictBlock() {
    work(true);
    assertThat(on(new Event.NoVerdict("checker", false, "It crashed.", List.of())))
        .contains(new Command.Start(Activity.REVIEW));
    review("checker", commit(100).hex(), APPROVE);
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
  }

  @Test
  void aMergeIsAuthorisedBeforeItsPushAndThenCannotBeCancelled() {
    approve();
    assertThat(on(new Event.MergePrepared(MERGE, null)))
        .containsExactly(new Command.Authorise(MERGE), new Command.Start(Activity.PUSH));
    refuses(new Event.Cancelled(), "too-late");
    on(new Event.Stopped(false, "The remote does not answer."));
    assertThat(interpreter.actions(task)).containsExactly(TaskAction.CANCEL, TaskAction.RETRY);
    on(new Event.Cancelled());
    assertThat(task.reason()).contains("may have reached the remote");
    assertThat(on(new Event.Retried("p", true))).contains(new Command.Start(Activity.PUSH));
  }

  @Test
  void aTaskWaitsForItsForgeAndIsDeliveredAsTheForgesCommit() {
    approve();
    assertThat(on(new Event.Awaited("Waiting.", Instant.EPOCH)))
        .containsExactly(new Command.StartAt(Activity.PREPARE_MERGE, Instant.EPOCH));
    assertThat(interpreter.actions(task)).containsExactly(TaskAction.CANCEL);
    on(new Event.MergePrepared(MERGE, null));
    assertThat(on(new Event.Awaited("Waiting.", Instant.EPOCH)))
        .containsExactly(new Command.StartAt(Activity.PUSH, Instant.EPOCH));
    on(new Event.Landed(commit(98), 7, true));
    assertThat(task.delivery().commit()).isEqualTo(commit(98));
  }

  @ParameterizedTest
  @CsvSource({
    "PUSHED, BLOCKED, gate",
    "CLOSED, CANCELLED, approval",
    "MERGED, CANCELLED, approval"
  })
  void whatSomebodyDoesOnTheForgeWithdrawsTheApproval(
      Event.Overtaken.Deed deed, TaskState state, String step) {
    approve();
    on(new Event.Overtaken(deed, 7, commit(98)));
    assertThat(task.state()).isEqualTo(state);
    on(new Event.Retried("p", false));
    assertThat(task.step()).isEqualTo(step);
  }

  @Test
  void aCancelOrANewPolicyWithdrawsTheApproval() {
    approve();
    on(new Event.Cancelled());
    on(new Event.Retried("p", false));
    assertThat(task.state()).isEqualTo(TaskState.READY);

    on(new Event.Approved(task.head().hex()));
    on(new Event.MergePrepared(MERGE, null));
    on(new Event.NotPushed(false, "The branch is protected."));
    on(new Event.Retried("q", true));
    assertThat(task.state()).isEqualTo(TaskState.READY);
  }

  @Test
  void aBranchThatKeepsMovingBlocksInTheEnd() {
    approve();
    int tries = 0;
    while (task.state().isMoving() && tries < 100) {
      on(new Event.MergePrepared(MERGE, null));
      on(new Event.NotPushed(true, "moved"));
      tries++;
    }
    assertThat(tries).isEqualTo(10);
  }

  @Test
  void aReportHasNothingToApprove() {
    Interpreter report = new Interpreter(Flows.REPORT, 0);
    Event done = new Event.Worked("coder", Event.Worked.Status.DONE, null, "Three.", List.of());
    Progress ready = report.next(report.start(commit(1), List.of()).progress(), done).progress();
    assertThat(ready.state()).isEqualTo(TaskState.READY);
    assertThat(report.actions(ready)).containsExactly(TaskAction.CHANGES, TaskAction.CANCEL);
  }

  @Test
  void aStateThatWasStoredByTheFirstReleaseGoesOn() {
    String stored =
        """
        {"state":"ready","step":"approval","reason":"","base":"BASE","head":"HEAD","worker":"coder",
         "summary":"s","flags":[{"bot":"coder","text":"f"}],
         "gate":{"commit":"HEAD","green":true,"findings":[],"gate_files_changed":[],
         "trust_roots_changed":[],"waivers":[],"unmet":null,"files_deleted":0},
         "reviews":[{"bot":"checker","commit":"HEAD","verdict":"approve","findings":[]}],
         "instructions":[],"findings":[],"conflicts":[],
         "counts":{"loops":{"gate":1},"approvals":1,"misses":0},"authorised":null,"delivery":null,
         "held":null,"unmet":null,"waivers":[]}
        """
            .replace("BASE", commit(100).hex())
            .replace("HEAD", commit(1).hex());
    task = Json.read(stored, Progress.class);
    assertThat(Json.MAPPER.readTree(Json.write(task))).isEqualTo(Json.MAPPER.readTree(stored));
    assertThat(on(new Event.Approved(commit(1).hex())))
        .contains(new Command.Start(Activity.PREPARE_MERGE));
  }

  @ParameterizedTest
  @CsvSource({
    "done: work, done: nowhere",
    "green: review, green: nowhere",
    "loop: gate, loop: other",
    "kind: checks, kind: magic",
    "green: review, done: review"
  })
  void aBrokenFlowIsRefused(String good, String bad) {
    assertThatThrownBy(() -> FlowFile.parse(Flows.text("change").replace(good, bad)))
        .isInstanceOf(Refusal.class);
  }
}
