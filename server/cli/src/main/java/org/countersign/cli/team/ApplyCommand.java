package org.countersign.cli.team;

import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamFiles;
import org.countersign.cli.client.Waiting;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.request.Changed;
import org.countersign.core.team.Applied;
import org.countersign.core.team.TeamFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code apply}. */
@Command(name = "apply", description = "Create or update a team from its team file.")
public final class ApplyCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "TEAM.yaml", description = "The team file, or - for standard input.")
  private String file = "";

  @Option(names = "--dry-run", description = "Show the difference, and change nothing.")
  private boolean dryRun;

  ApplyCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    String text = new UserFiles(invocation).text(file, TeamFile.MAX_BYTES);
    String label = UserFiles.label(file);
    Path directory = Objects.requireNonNull(invocation.resolve(file).getParent());
    TeamFile.parse(text, label, directory);
    Applied applied = TeamFiles.apply(ApiClient.of(invocation), label, text, directory, dryRun);
    invocation.output().result(applied, () -> print(applied));
    return applied.waitingRequest() == null ? 0 : 1;
  }

  private void print(Applied applied) {
    Output output = invocation.output();
    if (applied.waitingRequest() != null) {
      Waiting.print(invocation, applied.team(), new Changed(false, applied.waitingRequest()), "");
      output.section("Differences that need approval", applied.widens());
      return;
    }
    output.line(headline(applied).formatted(applied.team()));
    output.section("Differences", applied.differences());
    if (dryRun && !applied.created()) {
      output.section("Of these, an approver must say yes to", applied.widens());
    }
    output.section("Warnings", applied.warnings());
    output.section("Secrets that have no value yet", applied.missingSecrets());
    if (!dryRun) {
      String team = " --team " + ShellWord.quote(applied.team());
      Stream<String> secrets =
          applied.missingSecrets().stream().map(name -> "secret set " + ShellWord.quote(name));
      output.commands(
          Stream.concat(secrets, Stream.of("repo check"))
              .map(command -> invocation.command(command + team))
              .toList());
    }
  }

  private String headline(Applied applied) {
    if (applied.created()) {
      return dryRun ? "This would create the team %s." : "Created the team %s.";
    }
    if (applied.changed()) {
      return dryRun ? "This would update the team %s." : "Updated the team %s.";
    }
    return "The team %s is already as the file says.";
  }
}
