package org.countersign.cli.task;

import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.client.TaskWatch;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import picocli.CommandLine.Command;

@Command(
    name = "wait",
    description = "Follow a task to an ending. Exit 0 if it is ready or merged.")
final class WaitCommand extends OneTaskCommand {
  WaitCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    RemoteTask task = task();
    // Asked once outside the watch, which would sit out a server that was never there.
    task.view();
    TaskView ending = new TaskWatch(task, invocation).toEnding();
    TaskReport.print(invocation, ending);
    return ending.state() == TaskState.READY || ending.state() == TaskState.MERGED ? 0 : 1;
  }
}
