package org.countersign.cli.task;

import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.Diff;
import picocli.CommandLine.Command;

@Command(name = "diff", description = "Print what a task changes, as a unified diff.")
final class DiffCommand extends OneTaskCommand {
  DiffCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    RemoteTask task = task();
    Diff diff = task.api().get(task.path() + "/diff", Diff.class);
    output.result(
        diff, () -> output.exactUnlessTerminal(UnifiedDiff.of(diff), invocation.terminals()));
    for (Diff.File file : diff.files()) {
      if (file.truncated() || file.binary()) {
        output.progress(
            "%s is %s. `countersign task checkout` gets all of it."
                .formatted(file.path(), file.binary() ? "binary" : "cut at the size limit"));
      }
    }
    return 0;
  }
}
