package org.countersign.cli.task;

import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "retry", description = "Set a task that has stopped going again.")
final class RetryCommand extends OneTaskCommand {
  @Mixin private final WaitOption waiting = new WaitOption();

  RetryCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    return act(TaskAction.RETRY, Map.of(), waiting.wanted, TaskState.READY);
  }
}
