package org.countersign.core.flow;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.pack.Frame;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;

/** What a person's act does to a task. */
record Acts(Course course) {
  void apply(Draft task, Event.Act event) {
    switch (event) {
      case Event.Approved approved -> approve(task, approved);
      case Event.ChangesRequested(String message) -> requestChanges(task, message);
      case Event.Answered(String answer) -> answer(task, answer);
      case Event.Decided decided -> decided(task, decided);
      case Event.Cancelled _ -> cancel(task);
      case Event.Retried retried -> retry(task, retried);
    }
  }

  List<TaskAction> open(Draft task) {
    return Stream.of(TaskAction.values()).filter(action -> isOpen(task, action)).toList();
  }

  private boolean isOpen(Draft task, TaskAction action) {
    boolean stopped = task.state == TaskState.BLOCKED || task.state == TaskState.LIMITED;
    boolean ready = task.state == TaskState.READY;
    return switch (action) {
      case APPROVE -> ready && course.flow().step(task.step).next().containsKey(Outcome.APPROVE);
      case CHANGES -> (ready || stopped) && task.authorised == null;
      case ANSWER -> task.state == TaskState.QUESTION;
      case CANCEL ->
          stopped
              || (!task.state.isFinal()
                  && task.state != TaskState.CANCELLED
                  && task.authorised == null);
      case RETRY ->
          stopped
              || task.before.parkedUntil().isPresent()
              || task.state == TaskState.CANCELLED
              || (task.state == TaskState.HALTED && task.held == null);
    };
  }

  private void approve(Draft task, Event.Approved event) {
    String named = event.named();
    require(task, TaskAction.APPROVE, "approved");
    CommitId head = task.requireHead();
    if (!head.isNamedBy(named)) {
      throw Refusal.refused(
          "approval-stale",
          "The approval names %s, but the task's head is %s.".formatted(named, head),
          "Read the change at the head, then approve that commit.");
    }
    Map<String, Object> data = new HashMap<>(Map.of("commit", head.hex()));
    Optional.ofNullable(event.fourEyes()).ifPresent(eyes -> data.put("four_eyes", eyes.word()));
    Optional.ofNullable(event.signature()).ifPresent(signature -> data.put("signature", signature));
    SecurityStep.approve(task, event.overruling());
    task.append("approved", data, Map.of());
    course.follow(task, Outcome.APPROVE);
  }

  private void requestChanges(Draft task, String message) {
    require(task, TaskAction.CHANGES, "sent back");
    task.findings =
        Stream.concat(task.findings.stream(), SecurityStep.findings(task).stream())
            .distinct()
            .toList();
    task.instructions.add("A person asked for changes:\n" + message);
    task.append(
        "changes-requested",
        Map.of("commit", task.head == null ? task.base.hex() : task.head.hex()),
        Map.of("message", message));
    if (task.state == TaskState.READY) {
      course.follow(task, Outcome.CHANGES);
    } else {
      course.sendBack(task);
      task.freshRounds();
      course.enter(task);
    }
  }

  private void answer(Draft task, String answer) {
    require(task, TaskAction.ANSWER, "answered");
    boolean byTheFlow = course.kindOf(task) == Kind.PERSON;
    task.instructions.add(
        "The %s asked:\n%s\n\nA person answered:\n%s"
            .formatted(byTheFlow ? "flow" : "worker", Frame.cited(task.reason), answer));
    task.append("answered", Map.of(), Map.of("answer", answer));
    if (byTheFlow) {
      course.goOn(task);
    } else {
      course.enter(task);
    }
  }

  /** Only the option's number stands outside the citation, since no person has read the words. */
  private void decided(Draft task, Event.Decided event) {
    require(task, TaskAction.ANSWER, "answered");
    task.instructions.add(
        "The worker asked:\n%s\n\nNo person has seen this, so it permits nothing. The decide bot picked: %d"
            .formatted(Frame.cited(task.reason), event.option()));
    task.flag(
        event.bot(),
        List.of(
            "%s went ahead without a person, with option %d."
                .formatted(event.decision(), event.option())));
    course.enter(task);
  }

  private void cancel(Draft task) {
    require(task, TaskAction.CANCEL, "cancelled");
    if (task.authorised != null) {
      // Nothing is undone, so the authorisation stands for a retry to settle.
      CommitId commit = task.authorised.delivery().commit();
      task.state = TaskState.CANCELLED;
      task.reason =
          "A person gave up on it. Its merge %s may have reached the remote; a retry asks."
              .formatted(commit.shortId());
      task.append("abandoned", Map.of("commit", commit.hex()), Map.of());
      return;
    }
    withdrawApproval(task);
    task.held = null;
    course.stop(task, TaskState.CANCELLED, "A person cancelled it.");
  }

  private void retry(Draft task, Event.Retried event) {
    require(task, TaskAction.RETRY, "retried");
    if (event.keepRounds() && task.usedUp) {
      throw Refusal.refused(
          "rounds-used-up",
          "The task has no round left to go on with.",
          "Retry it with fresh rounds, or cancel it.");
    }
    // An approval was for a merge under the old policy, perhaps into another branch.
    boolean voids = event.policyChanged() && task.authorised == null;
    Map<String, Object> data =
        new HashMap<>(Map.of("policy", event.policy(), "voids_approval", voids));
    if (event.keepRounds()) {
      data.put("keeps_rounds", true);
    } else {
      task.freshRounds();
    }
    task.append("retried", data, Map.of());
    if (voids) {
      withdrawApproval(task);
      SecurityStep.askAgain(task);
    }
    task.misses = 0;
    course.enter(task);
  }

  private void withdrawApproval(Draft task) {
    if (course.kindOf(task) == Kind.PUBLISH) {
      task.goTo(course.flow().result().orElseThrow());
    }
  }

  private void require(Draft task, TaskAction action, String done) {
    if (isOpen(task, action)) {
      return;
    }
    if (task.authorised != null) {
      throw Refusal.refused(
          "too-late",
          "The task cannot be %s: its merge is already authorised, and may be on the remote."
              .formatted(done),
          task.state.isMoving() ? "Wait for the outcome." : "Retry it, to learn the outcome.");
    }
    List<String> open = open(task).stream().map(TaskAction::word).toList();
    throw Refusal.refused(
        "wrong-state",
        "The task cannot be %s now. It is %s: %s".formatted(done, task.state.word(), task.reason),
        open.isEmpty()
            ? "Submit a new brief."
            : "What you can do now: " + String.join(", ", open) + ".");
  }
}
