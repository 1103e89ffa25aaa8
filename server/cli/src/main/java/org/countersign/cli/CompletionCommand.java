package org.countersign.cli;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code completion}. */
@Command(
    name = "completion",
    description = "Print a script that completes commands and options in bash and zsh.")
record CompletionCommand(Invocation invocation) implements Callable<Integer> {
  @Override
  public Integer call() {
    String script = AutoComplete.bash("countersign", Main.commandLine(List.of(), invocation));
    invocation.output().result(Map.of("script", script), () -> invocation.output().exact(script));
    return 0;
  }
}
