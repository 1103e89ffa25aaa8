package org.countersign.core.flow;

import java.util.Map;
import org.countersign.core.flow.Flow.Kind;
import org.countersign.core.flow.Flow.Outcome;
import org.countersign.core.task.TaskState;

/** Keeps a task at its step until a person has said yes to its dangerous changes. */
record DangerStops(Course course) {
  void stop(Draft task, String request) {
    task.awaitedRequest = request;
    course.stop(
        task,
        TaskState.BLOCKED,
        "Its dangerous changes need a person's yes to the request %s. Once that has expired, a retry asks again."
            .formatted(request));
  }

  void answer(Draft task, Event.DangersAnswered event) {
    String request = task.awaitedRequest;
    if (request == null || task.state != TaskState.BLOCKED) {
      throw new IllegalStateException("The task does not wait for " + event);
    }
    task.awaitedRequest = null;
    if (!event.yes()) {
      task.findings = event.findings();
      course.stop(
          task,
          TaskState.BLOCKED,
          "A person said no to its dangerous changes in the request %s. Ask for changes, cancel it, or retry to ask again."
              .formatted(request));
      return;
    }
    task.append("dangers-allowed", Map.of("request", request), Map.of());
    task.state = TaskState.QUEUED;
    if (course.kindOf(task) == Kind.CHECKS) {
      course.follow(task, Outcome.GREEN);
    } else {
      course.enter(task);
    }
  }
}
