package org.countersign.core.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.flow.Flows.commit;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Waived;
import org.countersign.core.evidence.MergeRules;
import org.countersign.core.ledger.Act;
import org.countersign.core.outage.Outage;
import org.countersign.core.outage.Trouble;
import org.countersign.core.scan.Verdict;
import org.countersign.core.security.FindingKind;
import org.countersign.core.security.Occasion;
import org.countersign.core.security.SecurityCheck;
import org.countersign.core.security.SecurityFinding;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import tools.jackson.databind.JsonNode;

/** Random bots, remotes and people, against the rules that the verifier applies. */
class InterpreterPropertiesTest {
  private record Told(long index, String kind, String actor, Instant time, JsonNode data)
      implements Act {}

  private static final class Walk {
    final Random random;
    final Interpreter interpreter;
    final List<Act> chain = new ArrayList<>();
    Progress task;
    Activity pending;
    boolean halted;
    Instant now = Instant.EPOCH;
    int workerRunsSinceAPerson;

    final boolean approvalFirst;
    boolean securityBot;
    final Map<CommitId, Verdict> judged = new HashMap<>();
    final Set<CommitId> called = new HashSet<>();

    Walk(long seed, int reviews, Flow flow) {
      random = new Random(seed);
      interpreter = new Interpreter(flow, reviews);
      securityBot = !rarely();
      approvalFirst = flow.equals(Flows.APPROVAL_FIRST);
      tell("task-submitted", "person:p", Map.of("reviews_needed", reviews));
      take(interpreter.start(commit(0), List.of()), "person:p");
    }

    void tell(String kind, String actor, Map<String, ?> data) {
      chain.add(new Told(chain.size(), kind, actor, Instant.EPOCH, Json.MAPPER.valueToTree(data)));
    }

    void take(Transition transition, String actor) {
      task = Json.read(Json.write(transition.progress()), Progress.class);
      assertThat(task).isEqualTo(transition.progress());
      pending = null;
      boolean raised = false;
      for (Command command : transition.commands()) {
        switch (command) {
          case Command.Append append -> {
            tell(append.kind(), actor, append.data());
            if (append.kind().equals("security-verdict") && actor.startsWith("bot:")) {
              Verdict verdict = Verdict.valueOf((String) append.data().get("verdict"));
              assertThat(judged.put(task.head(), verdict))
                  .as("a bot judges a commit once")
                  .isNull();
              assertThat(
                      transition.commands().stream().anyMatch(Command.RaiseHalt.class::isInstance))
                  .isEqualTo(verdict == Verdict.HALT);
            }
          }
          case Command.Authorise(var merge) ->
              assertThat(
                      MergeRules.problems(
                          chain,
                          task.head(),
                          merge.delivery().commit(),
                          merge.onto(),
                          Delivery.Mode.MERGE))
                  .isEmpty();
          case Command.StartAt(var activity, var due) -> {
            assertThat(pending).isNull();
            assertThat(due)
                .isBetween(now, task.outage().since().plus(Outage.LONGEST).plusSeconds(90));
            pending = activity;
            now = due;
          }
          case Command.AppendAs(var bot, var entry) ->
              tell(entry.kind(), "bot:" + bot, entry.data());
          case Command.RaiseHalt _ -> raised = true;
          case Command.Start(var activity) -> {
            assertThat(pending).isNull();
            pending = activity;
          }
        }
      }
      assertThat(pending != null)
          .as("a moving task has one job")
          .isEqualTo(task.state().isMoving());
      assertThat(task.held() != null).as("held under a halt alone").isEqualTo(halted);
      assertThat(halted && pending != null).as("nothing moves under a halt").isFalse();
      assertThat(task.state().isFinal() || pending != null || !interpreter.actions(task).isEmpty())
          .isTrue();
      if (raised) {
        halted = true;
        take(interpreter.next(task, new Event.Halted("H-2", "halt H-2")), "server");
      }
    }

    /** Returns whether a halt, its end or a waiver came. */
    boolean ruling() {
      Event event;
      if (halted && random.nextBoolean()) {
        halted = false;
        event = new Event.Released();
      } else if (task.awaitedRequest() != null && !halted && random.nextBoolean()) {
        event = new Event.DangersAnswered(!rarely(), List.of());
      } else if (task.waivable().isPresent() && rarely()) {
        event =
            new Event.Excused(new Waived(task.waivable().orElseThrow().check(), "W-1"), List.of());
        workerRunsSinceAPerson = 0;
      } else if (random.nextInt(40) == 0
          && task.authorised() == null
          && !task.state().isFinal()
          && task.state() != TaskState.CANCELLED) {
        halted = true;
        event = new Event.Halted("H-1", "halt H-1");
      } else {
        return false;
      }
      take(interpreter.next(task, event), "server");
      return true;
    }

    void step() {
      if (ruling()) {
        return;
      }
      if ((pending == Activity.WORK || pending == Activity.REVIEW || pending == Activity.SECURITY)
          && rarely()) {
        Trouble trouble =
            new Trouble(
                any(List.of(Trouble.Cause.values())),
                Duration.ofSeconds(random.nextInt(1 << random.nextInt(16))),
                "r");
        take(
            interpreter.next(
                task,
                new Event.Unserved(
                    "coder", trouble, 2, now, rarely() ? fresh() : task.head(), List.of())),
            "server");
        return;
      }
      if (pending != null && random.nextInt(12) > 0) {
        workerRunsSinceAPerson += pending == Activity.WORK ? 1 : 0;
        assertThat(workerRunsSinceAPerson)
            .as("one first round, one for the gate, two of rework")
            .isLessThanOrEqualTo(4);
        Event result = result();
        take(
            interpreter.next(task, result),
            result instanceof Event.Checked checked ? "bot:" + checked.bot() : "server");
        return;
      }
      TaskAction action = any(List.of(TaskAction.values()));
      if (action == TaskAction.CANCEL || action == TaskAction.RETRY) {
        // Between an approval and the merge, these would void it. Such a merge is refused anyway.
        action = approvalFirst && task.step().equals("gate") ? TaskAction.CHANGES : action;
      }
      boolean open = interpreter.actions(task).contains(action);
      boolean stale = action == TaskAction.APPROVE && rarely();
      try {
        Transition next = interpreter.next(task, act(action, stale));
        halted &= action != TaskAction.CANCEL;
        take(next, "person:p");
        assertThat(open && !stale).isTrue();
        workerRunsSinceAPerson = 0;
      } catch (Refusal refused) {
        assertThat(open && !stale).isFalse();
      }
    }

    Event act(TaskAction action, boolean stale) {
      return switch (action) {
        case APPROVE -> {
          // Half of the bad approvals name the head, but are wrong about the HALT.
          boolean elsewhere = stale && random.nextBoolean();
          boolean overrules = (judged.get(task.current()) == Verdict.HALT) != (stale && !elsewhere);
          yield new Event.Approved(
              (elsewhere ? fresh() : task.current()).hex(), null, null, overrules ? "o" : null);
        }
        case CHANGES -> new Event.ChangesRequested("m");
        case ANSWER -> new Event.Answered("a");
        case CANCEL -> new Event.Cancelled();
        case RETRY -> {
          boolean changed = random.nextBoolean();
          securityBot ^= changed && rarely();
          yield new Event.Retried("p", changed);
        }
      };
    }

    Event result() {
      if (random.nextInt(20) == 0) {
        return new Event.Stopped(random.nextBoolean(), "r");
      }
      if ((pending == Activity.GATE || pending == Activity.PREPARE_MERGE)
          && random.nextInt(8) == 0) {
        return new Event.Endangered(pending == Activity.GATE ? gate(true) : null, "D-1");
      }
      return switch (pending) {
        case WORK ->
            new Event.Worked(
                "coder",
                rarely() ? any(List.of(Event.Worked.Status.values())) : Event.Worked.Status.DONE,
                rarely() ? task.head() : fresh(),
                "s",
                List.of());
        case GATE -> new Event.Gated(gate(!rarely()));
        case REVIEW ->
            new Event.Reviewed(
                rarely() ? "coder" : "checker",
                (rarely() ? fresh() : task.head()).hex(),
                rarely() ? Review.Verdict.CHANGES : Review.Verdict.APPROVE,
                List.of(),
                List.of());
        case READ -> throw new AssertionError("These flows have no such step turned on.");
        case SECURITY -> securityBot ? checked() : new Event.Referred();
        case PREPARE_MERGE ->
            rarely() ? new Event.BaseMoved(fresh(), fresh(), List.of(), List.of()) : prepared();
        case PUSH -> rarely() ? new Event.NotPushed(random.nextBoolean(), "r") : new Event.Pushed();
      };
    }

    /** As at the real gate, the commit alone decides whether a security verdict is called for. */
    GateResult gate(boolean green) {
      boolean calls = Math.floorMod(task.head().hex().hashCode(), 3) > 0;
      if (calls) {
        called.add(task.head());
      }
      return new GateResult(task.head(), green, List.of(), List.of())
          .calling(calls ? List.of(Occasion.DEPENDENCIES) : List.of());
    }

    Event checked() {
      if (rarely()) {
        return new Event.NoVerdict("warden", rarely(), "w", List.of());
      }
      SecurityCheck check = any(List.of(SecurityCheck.values()));
      return new Event.Checked(
          "warden",
          (rarely() ? fresh() : task.head()).hex(),
          rarely()
              ? List.of()
              : List.of(new SecurityFinding(check, any(FindingKind.under(check)), "d")),
          List.of(),
          null);
    }

    Event prepared() {
      Delivery delivery = new Delivery(Delivery.Mode.MERGE, "main", fresh());
      return rarely()
          ? new Event.MergePrepared(
              new Progress.Merge(delivery, fresh()),
              new GateResult(delivery.commit(), true, List.of(), List.of()))
          : new Event.MergePrepared(new Progress.Merge(delivery, task.base()), null);
    }

    <T> T any(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }

    boolean rarely() {
      return random.nextInt(5) == 0;
    }

    CommitId fresh() {
      return commit(1 + random.nextInt(1 << 30));
    }
  }

  @Property(tries = 300, seed = "20261225")
  void noWalkMergesUnprovenWorkPassesItsBudgetOrGetsStuck(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 2) int reviews) {
    walk(new Walk(seed, reviews, Flows.CHANGE));
  }

  /**
   * The approval comes first here, so the step before the merge knows nothing of the gate's call.
   */
  @Property(tries = 200, seed = "20261229")
  void noFlowFileGetsRoundTheSecurityVerdict(@ForAll long seed) {
    walk(new Walk(seed, 1, Flows.APPROVAL_FIRST));
  }

  private static void walk(Walk walk) {
    for (int i = 0; i < 120; i++) {
      walk.step();
    }
    boolean merged = walk.task.state() == TaskState.MERGED;
    assertThat(walk.chain).filteredOn(act -> act.kind().equals("merged")).hasSize(merged ? 1 : 0);
    if (merged && walk.called.contains(walk.task.head())) {
      assertThat(walk.chain)
          .filteredOn(act -> act.kind().equals("security-verdict"))
          .last()
          .matches(act -> act.data().path("commit").asString().equals(walk.task.head().hex()))
          .matches(act -> !act.data().path("verdict").asString().equals("HALT"));
    }
    Statistics.label("overruled")
        .collect(merged && walk.judged.get(walk.task.head()) == Verdict.HALT)
        .coverage(coverage -> coverage.check(true).count(n -> n > 0));
    Statistics.label("merged")
        .collect(merged)
        .coverage(coverage -> coverage.check(true).percentage(p -> p > 20));
  }
}
