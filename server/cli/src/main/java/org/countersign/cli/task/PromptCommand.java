package org.countersign.cli.task;

import java.util.List;
import java.util.stream.Stream;
import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Refusal;
import org.countersign.core.task.LaunchView;
import org.countersign.core.task.RunView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "prompt",
    description = "Show the prompt and arguments that a run was started with, masked.")
final class PromptCommand extends OneTaskCommand {
  @Option(
      names = "--run",
      paramLabel = "N",
      description = "Which run, counted from 1 as `task show` lists them. Default: the last bot's.")
  private @Nullable Integer number;

  PromptCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    RemoteTask task = task();
    LaunchView launch =
        task.api()
            .get(
                task.path() + "/runs/" + chosen(task.view().runs()).id() + "/launch",
                LaunchView.class);
    output.result(
        launch,
        () -> {
          output.section("Arguments", launch.arguments());
          output.section(
              "Prompt", launch.prompt().isEmpty() ? List.of() : List.of(launch.prompt()));
        });
    return 0;
  }

  private RunView chosen(List<RunView> runs) {
    Stream<RunView> fitting =
        number == null
            ? runs.reversed().stream().filter(run -> run.bot() != null)
            : runs.stream().skip(number < 1 ? runs.size() : number - 1);
    return fitting
        .findFirst()
        .orElseThrow(() ->
            Refusal.notFound(
                "run-unknown",
                "The task has no such run; it has had %d.".formatted(runs.size()),
                "See `countersign task show`."));
  }
}
