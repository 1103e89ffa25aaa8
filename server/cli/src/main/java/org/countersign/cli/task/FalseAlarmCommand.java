package org.countersign.cli.task;

import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.task.TaskState;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "false-alarm",
    description = "Exempt what the scanner halted a task for, and let it go on.")
final class FalseAlarmCommand extends OneTaskCommand {
  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Why, for whoever reads the ledger later.")
  private String reason = "";

  @Option(
      names = "--halt",
      paramLabel = "ID",
      description = "Only if the findings are still those of this halt.")
  private @Nullable String halt;

  @Mixin private final WaitOption waiting = new WaitOption();

  FalseAlarmCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    Map<String, String> body =
        halt == null ? Map.of("reason", reason) : Map.of("reason", reason, "halt", halt);
    return act("false-alarm", body, waiting.wanted, TaskState.READY);
  }
}
