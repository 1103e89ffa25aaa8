package org.countersign.core.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.flow.Flows.commit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.evidence.MergeRules;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.ledger.Act;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.Review;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import tools.jackson.databind.JsonNode;

/** Any flow that passes the validation, with any steps turned off, and bots that do anything. */
class FlowPropertiesTest {
  private record Told(long index, String kind, String actor, Instant time, JsonNode data)
      implements Act {}

  /** Keeps its own count of rounds and verdicts, from what the bots said. */
  private static final class Walk {
    final Random random;
    final Flow flow;
    final int reviews;
    final Interpreter interpreter;
    final List<Act> chain = new ArrayList<>();
    final Map<String, Integer> rounds = new HashMap<>();
    final Map<CommitId, Integer> approvals = new HashMap<>();
    final Set<CommitId> green = new HashSet<>();
    final Set<CommitId> refused = new HashSet<>();
    final Set<CommitId> approved = new HashSet<>();
    Progress task;
    Activity pending;
    int commits;
    boolean reachedTheCap;

    /** The chance, in a hundred, that a judge objects. A third as often, a bot fails. */
    int trouble;

    /** For a walk in which all goes wrong: a gate that is always red, or reviews that never end. */
    final int redness;

    Walk(long seed) {
      random = new Random(seed);
      flow = RandomFlows.valid(random);
      redness = 50 * random.nextInt(3);
      reviews = 1 + random.nextInt(2);
      interpreter = new Interpreter(flow, reviews);
      Map<String, Boolean> switches = new HashMap<>();
      // Also those that are not optional, as a row that was tampered with might.
      flow.all().keySet().forEach(id -> switches.put(id, random.nextBoolean()));
      tell("task-submitted", "person:p", Map.of("reviews_needed", reviews));
      take(interpreter.start(commit(0), List.of(), switches));
    }

    void tell(String kind, String actor, Map<String, ?> data) {
      chain.add(new Told(chain.size(), kind, actor, Instant.EPOCH, Json.MAPPER.valueToTree(data)));
    }

    void take(Transition transition) {
      task = transition.progress();
      pending = null;
      for (Command command : transition.commands()) {
        switch (command) {
          case Command.Append(var kind, var data, var _) -> tell(kind, "person:p", data);
          case Command.AppendAs(var bot, var entry) ->
              tell(entry.kind(), "bot:" + bot, entry.data());
          case Command.Start(var activity) -> pending = activity;
          case Command.Authorise(var merge) -> requireProven(merge);
          default -> throw new AssertionError(command);
        }
      }
      assertThat(pending != null).isEqualTo(task.state().isMoving());
    }

    void requireProven(Progress.Merge merge) {
      CommitId head = task.head();
      assertThat(green).contains(head);
      assertThat(approvals.getOrDefault(head, 0)).isGreaterThanOrEqualTo(reviews);
      assertThat(approved).contains(head);
      assertThat(refused).doesNotContain(head);
      assertThat(chain)
          .filteredOn(act -> act.kind().equals("review"))
          .noneMatch(act -> act.data().path("bot").asString().equals("adviser"));
      assertThat(
              MergeRules.problems(
                  chain, head, merge.delivery().commit(), merge.onto(), Delivery.Mode.MERGE))
          .isEmpty();
    }

    /** Runs jobs until a person is needed, which no bot can put off for ever. */
    void settle() {
      int most = (Flow.MOST_ROUNDS_OF_A_TASK + 1) * flow.steps().size() * 4;
      for (int jobs = 0; pending != null; jobs++) {
        assertThat(jobs).as("jobs without a person").isLessThan(most);
        Flow.Step step = flow.step(task.step());
        Set<Outcome> said = new HashSet<>();
        take(interpreter.next(task, result(said)));
        said.stream()
            .filter(outcome -> outcome != Outcome.BUGS || !said.contains(Outcome.CHANGES))
            .forEach(outcome -> count(step.next().get(outcome).loop()));
      }
    }

    void count(String loop) {
      if (loop != null) {
        int all = rounds.values().stream().mapToInt(Integer::intValue).sum();
        boolean left =
            rounds.getOrDefault(loop, 0) < Math.min(15, flow.loops().get(loop)) && all < 30;
        assertThat(task.state() != TaskState.BLOCKED).as("N allows exactly N").isEqualTo(left);
        rounds.merge(loop, left ? 1 : 0, Integer::sum);
        reachedTheCap |= all == 30;
      }
    }

    Event result(Set<Outcome> said) {
      return switch (pending) {
        case WORK -> worked(flow.publishes() ? commit(++commits) : null);
        case GATE -> {
          boolean red = chance(trouble == 100 ? redness : trouble / 2);
          if (red) {
            green.remove(task.head());
            said.add(Outcome.RED);
          } else {
            green.add(task.head());
          }
          yield new Event.Gated(new GateResult(task.head(), !red, List.of(), List.of()));
        }
        case REVIEW -> verdict(task.step(), said);
        case READ -> {
          SequencedMap<String, Event.Result> results = new LinkedHashMap<>();
          for (String id : interpreter.toRead(task)) {
            results.put(
                id,
                flow.step(id).kind() == Flow.Kind.AGENT ? worked(task.head()) : verdict(id, said));
          }
          yield new Event.Joined(results);
        }
        case PREPARE_MERGE ->
            chance(trouble)
                ? new Event.BaseMoved(commit(++commits), commit(++commits), List.of(), List.of())
                : new Event.MergePrepared(
                    new Progress.Merge(
                        new Delivery(Delivery.Mode.MERGE, "main", commit(++commits)), task.base()),
                    null);
        case PUSH -> new Event.Pushed();
        case SECURITY -> throw new AssertionError("No gate here calls for that.");
      };
    }

    boolean fails() {
      return trouble < 100 && chance(trouble / 3);
    }

    Event.Result worked(CommitId head) {
      Event.Worked.Status[] all = Event.Worked.Status.values();
      return new Event.Worked(
          "coder",
          fails() ? all[random.nextInt(all.length)] : Event.Worked.Status.DONE,
          head,
          "s",
          List.of());
    }

    Event.Result verdict(String id, Set<Outcome> said) {
      boolean blocks = flow.step(id).blocks();
      String bot = blocks ? "checker" : "adviser";
      if (fails()) {
        return switch (random.nextInt(3)) {
          case 0 -> new Event.NoVerdict(bot, random.nextBoolean(), "w", List.of());
          case 1 -> new Event.Stopped(false, "r");
          default ->
              new Event.Reviewed(
                  bot, commit(-1).hex(), Review.Verdict.APPROVE, List.of(), List.of());
        };
      }
      boolean objects = chance(trouble);
      boolean bug = random.nextBoolean();
      if (blocks && objects) {
        refused.add(task.head());
        said.add(bug ? Outcome.BUGS : Outcome.CHANGES);
      } else if (blocks) {
        approvals.merge(task.head(), 1, Integer::sum);
      }
      return new Event.Reviewed(
          bot,
          task.head().hex(),
          objects ? Review.Verdict.CHANGES : Review.Verdict.APPROVE,
          objects ? List.of(bug ? "a:1 [bug] b" : "a:1 [change] c") : List.of(),
          List.of());
    }

    void act(TaskAction action) {
      boolean keep = trouble > 0 && random.nextBoolean();
      boolean fresh =
          action == TaskAction.RETRY
              ? !keep
              : action == TaskAction.CHANGES && task.state() != TaskState.READY;
      try {
        take(
            interpreter.next(
                task,
                switch (action) {
                  case APPROVE -> new Event.Approved(task.head().hex());
                  case CHANGES -> new Event.ChangesRequested("m");
                  case ANSWER -> new Event.Answered("a");
                  case CANCEL -> new Event.Cancelled();
                  case RETRY -> new Event.Retried("p", random.nextBoolean(), keep);
                }));
      } catch (Refusal refusal) {
        assertThat(refusal.code()).isEqualTo("rounds-used-up");
        return;
      }
      if (action == TaskAction.APPROVE) {
        approved.add(task.head());
      }
      if (fresh) {
        rounds.clear();
      }
      assertThat(Json.read(Json.write(task), Progress.class)).isEqualTo(task);
    }

    boolean hasEnded() {
      return task.state() == (flow.publishes() ? TaskState.MERGED : TaskState.READY);
    }

    boolean chance(int percent) {
      return random.nextInt(100) < percent;
    }
  }

  @Property(tries = 250, seed = "20261231")
  void anyValidFlowEndsWithinItsBudgetsAndPublishesNoUnreviewedCommit(@ForAll long seed) {
    Walk walk = new Walk(seed);
    walk.trouble = List.of(10, 30, 60, 100).get(walk.random.nextInt(4));
    for (int acts = 0; acts < 8 && !walk.task.state().isFinal(); acts++) {
      walk.settle();
      List<TaskAction> open = walk.interpreter.actions(walk.task);
      if (!walk.task.state().isFinal()) {
        walk.act(open.get(walk.random.nextInt(open.size())));
      }
    }

    // Wherever it has got to, it ends once the bots and the people are willing.
    walk.trouble = 0;
    walk.settle();
    for (int acts = 0; !walk.hasEnded(); acts++) {
      assertThat(acts).isLessThan(6);
      List<TaskAction> open = walk.interpreter.actions(walk.task);
      walk.act(
          Stream.of(TaskAction.APPROVE, TaskAction.ANSWER, TaskAction.RETRY)
              .filter(open::contains)
              .findFirst()
              .orElseThrow());
      walk.settle();
    }

    covers("merged", walk.flow.publishes(), 100);
    covers("published nothing", !walk.flow.publishes(), 10);
    covers("side by side", walk.flow.all().size() > walk.flow.steps().size(), 50);
    covers("advised", walk.chain.stream().anyMatch(act -> act.kind().equals("advice")), 30);
    covers("used all 30 rounds", walk.reachedTheCap, 1);
  }

  @Property(tries = 300, seed = "20261231")
  void aDamagedFileIsReadOrRefusedWithItsName(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text =
        new StringBuilder(Flows.text(random.nextBoolean() ? "document" : "change"));
    for (int slips = 1 + random.nextInt(3); slips > 0; slips--) {
      int at = random.nextInt(text.length() - 30);
      text.replace(
          at,
          at + random.nextInt(30),
          List.of("", "\n", ": ", "[]", "{}", "  ").get(random.nextInt(6)));
    }
    try {
      assertThat(FlowRules.problems(FlowFile.check(text.toString(), "own.yaml"))).isEmpty();
    } catch (Refusal refusal) {
      assertThat(refusal.reason()).startsWith("own.yaml");
    }
  }

  private static void covers(String what, boolean happened, int atLeast) {
    Statistics.label(what)
        .collect(happened)
        .coverage(coverage -> coverage.check(true).count(n -> n >= atLeast));
  }
}
