package org.countersign.cli.task;

import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "changes", description = "Send a task back to the worker.")
final class ChangesCommand extends OneTaskCommand {
  @Option(
      names = {"-m", "--message"},
      required = true,
      paramLabel = "TEXT",
      description = "What to change, or - for standard input.")
  private String text = "";

  @Mixin private final FalseAlarmOption falseAlarm = new FalseAlarmOption();
  @Mixin private final WaitOption waiting = new WaitOption();

  ChangesCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    return act(
        TaskAction.CHANGES,
        falseAlarm.with(Map.of("message", message(text))),
        waiting.wanted,
        TaskState.READY);
  }
}
