package org.countersign.cli.imports;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.client.Waiting;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.imports.Archives;
import org.countersign.core.imports.Destination;
import org.countersign.core.imports.ImportOptions;
import org.countersign.core.imports.ImportOrder;
import org.countersign.core.imports.ImportReport;
import org.countersign.core.imports.Plan;
import org.countersign.core.imports.Sources;
import org.countersign.core.imports.Tool;
import org.countersign.core.pack.Pack;
import org.countersign.core.request.Changed;
import org.countersign.pack.PackFiles;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** An import from one tool. */
abstract class FromTool implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  final Invocation invocation;
  private final Tool tool;

  @Parameters(paramLabel = "PATH", description = "A folder, a tar.gz or zip, or one file.")
  private String path = "";

  @Option(
      names = "--dry-run",
      description = "Show what would be imported. Without --team it needs no server.")
  private boolean dryRun;

  @Option(
      names = "--repository",
      paramLabel = "NAME",
      description = "The repository that the files are about. Default: the team's first.")
  private @Nullable String repository;

  @Mixin private final TeamOption team = new TeamOption();

  FromTool(Invocation invocation, Tool tool) {
    this.invocation = invocation;
    this.tool = tool;
  }

  /** Offline, there is no team whose names could be chosen from. */
  abstract ImportOptions options(@Nullable String repository, boolean offline);

  @Override
  public final Integer call() {
    Output output = invocation.output();
    if (dryRun && !team.isGiven()) {
      Destination assumed =
          Destination.assumed(tool, "team", new Pack(PackFiles.read()), Instant.now());
      ImportReport report =
          Plan.of(tool, sources(), options(null, true), assumed).report(true, null, null);
      output.result(
          report,
          () -> {
            ImportLines.print(output, report);
            output.line(
                "It assumes a new team with a repository and providers. Add --team to try it on yours.");
          });
      return report.problems().isEmpty() ? 0 : 1;
    }
    if (tool == Tool.COUNTERSIGN && !team.isGiven()) {
      // The only team here is seldom the one that is meant.
      throw Refusal.badInput(
          "team-needed", "An export needs the name of its team here.", "Give it with --team.");
    }
    boolean inParts = tool == Tool.COUNTERSIGN && LargeExport.is(invocation.resolve(path));
    ImportOrder order =
        inParts
            ? LargeExport.send(invocation, path, dryRun)
            : ImportOrder.of(
                tool, "import.zip", Archives.pack(sources()), options(repository, false), dryRun);
    ApiClient api = ApiClient.of(invocation);
    String name = team.resolve(api);
    ImportReport report =
        api.withTimeout(inParts ? LargeExport.PATIENCE : PATIENCE)
            .post(ApiClient.path("/teams/%s/imports", name), order, ImportReport.class);
    output.result(
        report,
        () -> {
          ImportLines.print(output, report);
          if (report.waitingRequest() != null) {
            Waiting.print(invocation, name, new Changed(false, report.waitingRequest()), "");
          } else if (report.id() != null) {
            output.commands(
                List.of(
                    invocation.command(
                        "import show %s --team %s".formatted(report.id(), ShellWord.quote(name)))));
          }
        });
    return report.problems().isEmpty() && report.waitingRequest() == null ? 0 : 1;
  }

  private Sources sources() {
    Path place = invocation.resolve(path);
    try {
      return Files.isDirectory(place)
          ? Folders.read(tool, place)
          : Archives.open(
              UserFiles.label(path), new UserFiles(invocation).start(path, Sources.MOST_BYTES + 1));
    } catch (IOException e) {
      throw UserFiles.unreadable(path, e);
    }
  }
}
