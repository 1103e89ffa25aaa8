package org.countersign.cli.task;

import org.countersign.cli.invocation.Invocation;
import picocli.CommandLine.Command;

@Command(name = "show", description = "Show where a task stands, and what to do next.")
final class ShowCommand extends OneTaskCommand {
  ShowCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    TaskReport.print(invocation, task().view());
    return 0;
  }
}
