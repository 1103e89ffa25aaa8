package org.countersign.cli.task;

import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.TaskAction;
import picocli.CommandLine.Command;

@Command(name = "cancel", description = "Stop a task. It can be retried later.")
final class CancelCommand extends OneTaskCommand {
  CancelCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    TaskReport.print(invocation, task().act(TaskAction.CANCEL, Map.of()));
    return 0;
  }
}
