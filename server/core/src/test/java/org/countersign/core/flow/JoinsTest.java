package org.countersign.core.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.flow.Flows.commit;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.countersign.core.Json;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Waived;
import org.countersign.core.outage.Trouble;
import org.countersign.core.task.Flag;
import org.countersign.core.task.FlowView;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the properties leave open: what is run again, and where a waiver leads. */
class JoinsTest {
  private final Interpreter interpreter =
      new Interpreter(
          FlowFile.check(
              """
              name: own
              loops: {again: 0}
              steps:
                work: {kind: agent, next: {done: gate}}
                gate: {kind: checks, next: {green: first, red: {to: work, loop: again}}}
                first: {kind: evaluator, next: {approve: both, changes: {to: work, loop: again}}}
                both:
                  kind: parallel
                  steps: {look: {kind: agent}, second: {kind: evaluator}, style: {kind: evaluator, advisory: true}}
                  next: {approve: approval, changes: {to: work, loop: again}}
                approval: {kind: person, next: {approve: merge, changes: work}}
                merge: {kind: publish, next: {changes: work}}
              """,
              "own.yaml"),
          1);
  private final Event.Result noted =
      new Event.Worked("finder", Event.Worked.Status.DONE, commit(1), "Seen.", List.of());
  private Progress task = interpreter.start(commit(0), List.of()).progress();

  private List<Command> on(Event event) {
    Transition next = interpreter.next(task, event);
    task = next.progress();
    return next.commands();
  }

  private List<Command> join(Event.Result... each) {
    SequencedMap<String, Event.Result> results = new LinkedHashMap<>();
    interpreter.toRead(task).forEach(id -> results.put(id, each[results.size()]));
    return on(new Event.Joined(results));
  }

  private static Event.Result says(Review.Verdict verdict) {
    return new Event.Reviewed("checker", commit(1).hex(), verdict, List.of("f"), List.of());
  }

  @BeforeEach
  void reachTheParallelStep() {
    on(new Event.Worked("coder", Event.Worked.Status.DONE, commit(1), "", List.of()));
    on(new Event.Gated(new GateResult(commit(1), true, List.of(), List.of())));
    on(says(Review.Verdict.APPROVE));
  }

  @Test
  void anOutageRepeatsOnlyTheBranchThatIsNeeded() {
    Trouble trouble = Trouble.unavailable("Down.");
    Event.Result unserved =
        new Event.Unserved("checker", trouble, 1, Instant.EPOCH, null, List.of());

    assertThat(join(noted, unserved, unserved)).last().isInstanceOf(Command.StartAt.class);
    assertThat(interpreter.toRead(task)).containsExactly("second");
    assertThat(interpreter.view(task).steps().get(3).branches())
        .extracting(FlowView.Node::status)
        .containsExactly(FlowView.Status.PASSED, FlowView.Status.CURRENT, FlowView.Status.PASSED);

    join(says(Review.Verdict.APPROVE));
    assertThat(task.state()).isEqualTo(TaskState.READY);
    assertThat(task.flags())
        .extracting(Flag::text)
        .containsExactly("The step style gave no advice. Down.");
    assertThat(Json.write(task)).contains("Seen.");
    assertThat(Json.write(task.withoutTexts())).doesNotContain("Seen.");
  }

  @Test
  void aWaiverGoesOnFromTheEvaluatorThatRefused() {
    join(noted, says(Review.Verdict.CHANGES), says(Review.Verdict.APPROVE));
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);

    on(new Event.Excused(new Waived(Check.REVIEW, "W-1"), List.of()));
    assertThat(task.step()).isEqualTo("approval");
  }
}
