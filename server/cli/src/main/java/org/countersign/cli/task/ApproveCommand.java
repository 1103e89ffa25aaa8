package org.countersign.cli.task;

import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "approve", description = "Approve one commit of a task, and merge it.")
final class ApproveCommand extends OneTaskCommand {
  @Option(
      names = "--commit",
      required = true,
      paramLabel = "SHA",
      description = "The commit that you looked at: its id, or the first 7 digits or more.")
  private String commit = "";

  @Option(names = "--wait", description = "Wait for the merge. Exit 0 only if it is merged.")
  private boolean waiting;

  ApproveCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    return act(TaskAction.APPROVE, Map.of("commit", commit), waiting, TaskState.MERGED);
  }
}
