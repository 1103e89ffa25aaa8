package org.countersign.cli.client;

import java.util.List;
import java.util.Objects;
import org.countersign.cli.client.Polling.Look;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.guard.CallView;
import org.countersign.core.task.StepView;
import org.countersign.core.task.TaskView;
import org.jspecify.annotations.Nullable;

/** Follows a task, and prints each of its steps once as progress. */
public final class TaskWatch {
  private final RemoteTask task;
  private final Invocation invocation;
  private final Output output;
  private long lastStep = -1;
  private @Nullable TaskView seen;

  public TaskWatch(RemoteTask task, Invocation invocation) {
    this.task = task;
    this.invocation = invocation;
    this.output = invocation.output();
  }

  /** Leaves out the steps that have happened so far. */
  public void skipHistory() {
    task.steps().forEach(step -> lastStep = Math.max(lastStep, step.index()));
  }

  /** The task, once the server no longer moves it by itself. */
  public TaskView toEnding() {
    Polling.untilDone(output, this::look);
    return Objects.requireNonNull(seen);
  }

  private Look look() {
    TaskView now = task.view();
    boolean changed = !now.equals(seen);
    if (changed) {
      printNewSteps();
      printNewHolds(now);
      seen = now;
    }
    if (!now.state().isMoving()) {
      return Look.DONE;
    }
    return changed ? Look.NEWS : Look.NOTHING;
  }

  private void printNewHolds(TaskView now) {
    for (CallView call : now.calls()) {
      if (call.waits() && (seen == null || !seen.calls().contains(call))) {
        output.progressText(
            CallReport.of(call).indent(4) + "    To answer, in the console or another terminal:\n");
        CallReport.answers(invocation, now.team(), List.of(call))
            .forEach(command -> output.progress("      " + command));
      }
    }
  }

  private void printNewSteps() {
    for (StepView step : task.steps()) {
      if (step.index() > lastStep) {
        // The step after a run tells what came of it.
        if (!step.kind().equals("run-ended")) {
          output.progress("  " + step.text());
        }
        lastStep = step.index();
      }
    }
  }
}
