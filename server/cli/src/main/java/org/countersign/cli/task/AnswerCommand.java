package org.countersign.cli.task;

import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Refusal;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "answer", description = "Answer the worker's question, so that it goes on.")
final class AnswerCommand extends OneTaskCommand {
  @Option(
      names = {"-m", "--message", "--text"},
      paramLabel = "TEXT",
      description = "The answer, or - for standard input.")
  private @Nullable String option;

  @Parameters(index = "1", arity = "0..1", paramLabel = "TEXT", description = "The same.")
  private String positional = "";

  @Mixin private final FalseAlarmOption falseAlarm = new FalseAlarmOption();
  @Mixin private final WaitOption waiting = new WaitOption();

  AnswerCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    if (option != null && !positional.isEmpty()) {
      throw Refusal.badInput(
          "usage", "The answer is given twice.", "Put all of it in quotes after --message.");
    }
    String text = message(option == null ? positional : option);
    return act(
        TaskAction.ANSWER, falseAlarm.with(Map.of("text", text)), waiting.wanted, TaskState.READY);
  }
}
