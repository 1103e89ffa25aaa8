package org.countersign.core.flow;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Waived;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.pack.Frame;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.Unmet;

/** What a halt, its end, or a waiver does to a task. */
record Rulings(Course course) {
  void apply(Draft task, Event.Ruling event) {
    switch (event) {
      case Event.Halted halted -> halt(task, halted);
      case Event.Settled settled -> new Alarms(course).settle(task, settled);
      case Event.Flagged(var flags) -> task.flag("countersign", flags);
      case Event.Overtaken overtaken -> new ForgeSteps(course).overtake(task, overtaken);
      case Event.Released _ -> release(task);
      case Event.Excused excused -> excuse(task, excused);
      case Event.HostsAllowed allowed -> goOnWith(task, allowed);
      case Event.DangersAnswered answer -> new DangerStops(course).answer(task, answer);
    }
  }

  private static void halt(Draft task, Event.Halted event) {
    Map<String, String> halt = Map.of("halt", event.id());
    if (task.authorised != null) {
      task.append("halt-too-late", halt, Map.of());
      task.flag(
          "countersign",
          List.of(
              "The %s came too late: the merge was already authorised.".formatted(event.label())));
    } else if (!task.state.isFinal() && task.state != TaskState.CANCELLED) {
      if (task.held == null) {
        // One that waits to be resumed will do so again.
        task.held =
            new Progress.Held(
                task.state == TaskState.HALTED ? TaskState.QUEUED : task.state, task.reason);
        task.append("halted", halt, Map.of());
      }
      task.state = TaskState.HALTED;
      task.reason = "The %s stops it.".formatted(event.label());
    }
  }

  /** What only waited for a person waits again. What was moving needs a person to resume it. */
  private static void release(Draft task) {
    Progress.Held held = task.held;
    if (held == null) {
      return;
    }
    task.held = null;
    task.append("released", Map.of(), Map.of());
    if (held.state().isMoving()) {
      task.reason = "A halt stopped it, and none covers it any more. Retry, to resume it.";
    } else {
      task.state = held.state();
      task.reason = held.reason();
    }
  }

  private void excuse(Draft task, Event.Excused event) {
    Waived waived = event.waived();
    Unmet unmet =
        task.before
            .waivable()
            .filter(each -> each.check() == waived.check())
            .orElseThrow(() -> new IllegalStateException("The task does not wait for " + event));
    task.unmet = null;
    task.findings = List.of();
    task.freshRounds();
    Map<String, String> data = Map.of("commit", unmet.commit().hex(), "waiver", waived.waiver());
    if (waived.check() == Check.REVIEW) {
      task.append("review-waived", data, Map.of());
      task.waivers = Stream.concat(task.waivers.stream(), Stream.of(waived)).toList();
      task.goTo(whereUnmet(task, Kind.EVALUATOR));
      course.follow(task, Outcome.APPROVE);
      return;
    }
    if (!event.paths().isEmpty()) {
      task.instructions.add(
          "A person has also allowed changes to:\n"
              + Frame.cited(String.join(", ", event.paths())));
    }
    // The gate runs again, and spends the use itself.
    task.append("resumed", data, Map.of());
    task.goTo(whereUnmet(task, Kind.CHECKS));
    course.enter(task);
  }

  private String whereUnmet(Draft task, Kind kind) {
    return task.unmetAt != null ? task.unmetAt : course.flow().first(kind).orElseThrow();
  }

  private void goOnWith(Draft task, Event.HostsAllowed event) {
    if (task.state != TaskState.BLOCKED && task.state != TaskState.QUESTION) {
      throw new IllegalStateException("The task does not wait for " + event);
    }
    task.instructions.add("A person has allowed these hosts: " + String.join(", ", event.hosts()));
    task.append("hosts-allowed", Map.of("access", event.access()), Map.of());
    task.freshRounds();
    course.enter(task);
  }
}
