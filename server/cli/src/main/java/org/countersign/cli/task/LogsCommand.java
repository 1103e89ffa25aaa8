package org.countersign.cli.task;

import java.util.ArrayList;
import java.util.List;
import org.countersign.cli.client.Polling;
import org.countersign.cli.client.Polling.Look;
import org.countersign.cli.client.RemoteLog;
import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.LogPage;
import org.countersign.core.task.TaskView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "logs", description = "Print what a task's runs wrote.")
final class LogsCommand extends OneTaskCommand {
  private final List<LogPage.Chunk> kept = new ArrayList<>();

  @Option(
      names = {"-f", "--follow"},
      description = "Go on until the task comes to an ending.")
  private boolean follow;

  LogsCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    RemoteTask task = task();
    RemoteLog log = new RemoteLog(task.api(), task.path());
    if (look(task, log) != Look.DONE && follow) {
      Polling.untilDone(output, () -> look(task, log));
    }
    output.result(new LogPage(kept, log.next()), () -> output.text(log.lineEnd()));
    return 0;
  }

  /** The state is read before the log, so that the log of an ended task is complete. */
  private Look look(RemoteTask task, RemoteLog log) {
    TaskView view = task.view();
    boolean news =
        output.isJson() ? log.drain(kept::add) : log.drain(chunk -> output.text(log.headed(chunk)));
    if (!view.state().isMoving() || output.isClosed()) {
      return Look.DONE;
    }
    return news ? Look.NEWS : Look.NOTHING;
  }
}
