package org.countersign.cli.task;

import java.util.Map;
import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "evidence", description = "Write the file that proves how a task was merged.")
final class EvidenceCommand extends OneTaskCommand {
  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where to write it. Default: standard output.")
  private String file = "-";

  EvidenceCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    RemoteTask task = task();
    byte[] evidence = task.evidence();
    if (file.equals("-")) {
      output.document(Json.MAPPER.readTree(evidence));
      return 0;
    }
    new UserFiles(invocation).replace(file, evidence);
    output.result(
        Map.of("task", task.id(), "file", invocation.resolve(file).toString()),
        () -> {
          String key = ShellWord.quote(task.team() + ".key");
          output.line("Wrote %s. To check it with no server:".formatted(file));
          output.line(
              "  %s > %s"
                  .formatted(
                      invocation.command("ledger key --team " + ShellWord.quote(task.team())),
                      key));
          output.line("  countersign verify %s --key %s".formatted(ShellWord.quote(file), key));
        });
    return 0;
  }
}
