package org.countersign.cli.task;

import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.TaskState;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "send-back",
    description = "End the scanner's halt, and have the worker take its findings out.")
final class SendBackCommand extends OneTaskCommand {
  @Mixin private final WaitOption waiting = new WaitOption();

  SendBackCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    return act("send-back", Map.of(), waiting.wanted, TaskState.READY);
  }
}
