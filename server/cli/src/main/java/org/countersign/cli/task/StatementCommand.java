package org.countersign.cli.task;

import org.countersign.cli.invocation.Invocation;
import org.countersign.core.request.ApprovalView;
import picocli.CommandLine.Command;

@Command(
    name = "statement",
    description = "Print the text that the approver of a task's head signs.")
final class StatementCommand extends OneTaskCommand {
  StatementCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    ApprovalView approval = task().approval();
    output.result(
        approval, () -> output.exactUnlessTerminal(approval.statement(), invocation.terminals()));
    return 0;
  }
}
