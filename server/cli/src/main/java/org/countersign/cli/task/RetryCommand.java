package org.countersign.cli.task;

import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "retry", description = "Set a task that has stopped going again.")
final class RetryCommand extends OneTaskCommand {
  @Mixin private final WaitOption waiting = new WaitOption();

  @Option(
      names = "--keep-rounds",
      description = "Go on with the rounds that it has left, and not with fresh ones.")
  private boolean keepRounds;

  RetryCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    return act(
        TaskAction.RETRY.word() + (keepRounds ? "?keep_rounds=true" : ""),
        Map.of(),
        waiting.wanted,
        TaskState.READY);
  }
}
