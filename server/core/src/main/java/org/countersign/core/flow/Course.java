package org.countersign.core.flow;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.countersign.core.flow.Flow.Edge;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.flow.Flow.Step;
import org.countersign.core.task.TaskState;

/** Moves a draft along the edges of a flow. */
record Course(Flow flow, int reviewsNeeded) {
  Kind kindOf(Draft task) {
    return flow.step(task.step).kind();
  }

  /** Takes the edge. With its loop used up, the task is blocked at the edge's far end. */
  void follow(Draft task, Outcome outcome, String whenUsedUp) {
    Edge edge = Objects.requireNonNull(flow.step(task.step).next().get(outcome));
    task.goTo(edge.to());
    task.misses = 0;
    String loop = edge.loop();
    if (loop != null) {
      boolean loopUsedUp = task.loops.getOrDefault(loop, 0) >= flow.loops().getOrDefault(loop, 0);
      int rounds = task.loops.values().stream().mapToInt(Integer::intValue).sum();
      if (loopUsedUp || rounds >= Flow.MOST_ROUNDS_OF_A_TASK) {
        task.usedUp = true;
        stop(
            task,
            TaskState.BLOCKED,
            loopUsedUp
                ? whenUsedUp
                : "The task has used all its %d rounds.".formatted(Flow.MOST_ROUNDS_OF_A_TASK));
        return;
      }
      task.loops.merge(loop, 1, Integer::sum);
    }
    enter(task);
  }

  /** Leaves the step as if all were well. */
  void goOn(Draft task) {
    follow(task, flow.step(task.step).forward().orElseThrow());
  }

  /** To where a person's request for changes leads. A task without a commit stays at its step. */
  void sendBack(Draft task) {
    task.goTo(
        task.head == null
            ? task.step
            : flow.result()
                .map(id -> flow.step(id).next().get(Outcome.CHANGES))
                .map(Edge::to)
                .or(() -> flow.first(Kind.AGENT))
                .orElseThrow());
  }

  /** The step, or else its branches, as far as they are turned on. */
  List<String> turnedOn(Draft task) {
    Set<String> off = Switches.off(flow, task.switches);
    Step step = flow.step(task.step);
    return (step.kind() == Kind.PARALLEL ? step.branches().keySet() : Set.of(task.step))
        .stream().filter(id -> !off.contains(id) && !off.contains(task.step)).toList();
  }

  List<String> toRead(Draft task) {
    return turnedOn(task).stream().filter(id -> !task.joined.contains(id)).toList();
  }

  boolean reads(Draft task) {
    return kindOf(task) == Kind.PARALLEL || flow.step(task.step).aside();
  }

  void follow(Draft task, Outcome outcome) {
    follow(task, outcome, "The flow's rounds are used up.");
  }

  /** Starts, or starts again, the step that the task is at. */
  void enter(Draft task) {
    if (turnedOn(task).isEmpty()) {
      goOn(task);
      return;
    }
    String question = flow.step(task.step).question();
    if (question != null) {
      task.state = TaskState.QUESTION;
      task.reason = question;
      task.append("question", Map.of("step", task.step), Map.of("reason", question));
      return;
    }
    SecurityStep security = new SecurityStep(this);
    if (!security.guard(task)) {
      stop(
          task,
          TaskState.BLOCKED,
          "It needs a security verdict, but its flow asks no person for an approval.");
      return;
    }
    Activity activity =
        switch (kindOf(task)) {
          case AGENT -> reads(task) ? Activity.READ : Activity.WORK;
          case CHECKS -> Activity.GATE;
          case EVALUATOR, PARALLEL -> reads(task) ? Activity.READ : Activity.REVIEW;
          case PUBLISH -> task.authorised == null ? Activity.PREPARE_MERGE : Activity.PUSH;
          case PERSON -> security.isDue(task) ? Activity.SECURITY : null;
        };
    if (activity == null) {
      SecurityStep.reopen(task);
      task.state = TaskState.READY;
      task.reason =
          flow.publishes()
              ? ready(task) + SecurityStep.remark(task)
              : "The result is in the summary. This class has nothing to merge.";
      return;
    }
    boolean underWay = task.state == TaskState.RUNNING || kindOf(task) == Kind.PUBLISH;
    task.state = underWay ? TaskState.RUNNING : TaskState.QUEUED;
    task.reason = underWay ? doing(task) : "Waiting for a free sandbox.";
    task.command(new Command.Start(activity));
  }

  private static String ready(Draft task) {
    String head = task.requireHead().shortId();
    return task.waivers.isEmpty()
        ? "Commit %s passed the gate and review, and waits for approval.".formatted(head)
        : "Commit %s waits for approval. It did not meet every check: %s."
            .formatted(
                head,
                task.waivers.stream()
                    .map(each -> "%s is waived by %s".formatted(each.check().word(), each.waiver()))
                    .collect(Collectors.joining(", ")));
  }

  String doing(Draft task) {
    if (reads(task)) {
      List<String> steps = toRead(task);
      return steps.size() == 1
          ? "The step %s is running.".formatted(steps.getFirst())
          : "The steps %s are running side by side.".formatted(String.join(", ", steps));
    }
    return switch (kindOf(task)) {
      case AGENT -> task.head == null ? "The worker is at work." : "The worker is reworking.";
      case CHECKS -> "The gate is running.";
      case EVALUATOR, PARALLEL ->
          "Review %d of %d is running."
              .formatted(task.approvals + 1, Math.max(task.approvals + 1, reviewsNeeded));
      case PUBLISH -> "Approved. Merging.";
      case PERSON -> "The security check is running.";
    };
  }

  void againOrBlock(Draft task, int tries, String reason) {
    task.misses++;
    if (task.misses < tries) {
      enter(task);
    } else {
      stop(task, TaskState.BLOCKED, reason);
    }
  }

  void stop(Draft task, TaskState state, String reason) {
    task.state = state;
    task.reason = reason;
    task.append(state.word(), Map.of(), Map.of("reason", reason));
  }

  /** The first line of the first finding, to end a sentence with. */
  static String gist(List<String> findings) {
    return findings.stream().flatMap(String::lines).findFirst().orElse("no reason was given.");
  }
}
