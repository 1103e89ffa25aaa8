package org.countersign.core.flow;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.TaskState;

/** What happens on a forge does to a task. */
record ForgeSteps(Course course) {
  void await(Draft task, Event.Awaited event) {
    task.reason = event.reason();
    task.command(
        new Command.StartAt(
            task.authorised == null ? Activity.PREPARE_MERGE : Activity.PUSH, event.due()));
  }

  void land(Draft task, Event.Landed event) {
    Delivery authorised = Objects.requireNonNull(task.authorised).delivery();
    task.authorised = null;
    task.delivery = new Delivery(authorised.mode(), authorised.branch(), event.commit());
    task.state = TaskState.MERGED;
    task.reason =
        (event.sameFiles()
                ? "Merged into %s as %s."
                : "Merged into %s as %s, but with other files than those that passed the gate, as when the branch moves in that instant. It has no evidence: check that commit.")
            .formatted(authorised.branch(), event.commit().shortId());
    task.append(
        "merged",
        Map.of(
            "commit", event.commit().hex(),
            "branch", authorised.branch(),
            "mode", authorised.mode().word(),
            "authorised", authorised.commit().hex(),
            "pull_request", event.pullRequest(),
            "same_files", event.sameFiles()),
        Map.of());
  }

  void overtake(Draft task, Event.Overtaken event) {
    if (task.authorised != null
        || task.held != null
        || (task.state != TaskState.READY && course.kindOf(task) != Flow.Kind.PUBLISH)) {
      throw new IllegalStateException("The task does not wait for " + event);
    }
    boolean pushed = event.deed() == Event.Overtaken.Deed.PUSHED;
    task.append(
        "pull-request-overtaken",
        Map.of(
            "deed", event.deed().word(),
            "pull_request", event.pullRequest(),
            "found", event.commit().hex(),
            "voids_approval", true,
            "voids_reviews", pushed),
        Map.of());
    if (pushed) {
      task.gate = null;
      task.approvals = 0;
      task.waivers = List.of();
      task.reviews.removeIf(review -> review.commit().equals(task.head));
      task.goTo(course.flow().first(Flow.Kind.CHECKS).orElseThrow());
    } else {
      task.goTo(course.flow().result().orElseThrow());
    }
    String found = event.commit().shortId();
    course.stop(
        task,
        pushed ? TaskState.BLOCKED : TaskState.CANCELLED,
        switch (event.deed()) {
          case PUSHED ->
              "Somebody else pushed %s to the pull request's branch, which voids review and approval. A retry checks the task's own commit again, for a new pull request."
                  .formatted(found);
          case CLOSED -> "Somebody closed the pull request on the forge. A retry opens a new one.";
          case MERGED ->
              "The pull request was merged on the forge as %s, while no authorisation was in force. That commit has no evidence."
                  .formatted(found);
        });
  }
}
