package org.countersign.cli.pack;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.pack.OrganisationPack;
import org.countersign.core.team.ExtensionFile;
import org.countersign.core.team.TeamFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pack organisation}. */
@Command(
    name = "organisation",
    description = "Extend the pack for all teams. A team extends it in its team file.",
    subcommands = {
      OrganisationCommand.Show.class,
      OrganisationCommand.Replace.class,
      OrganisationCommand.Approve.class,
      OrganisationCommand.Decline.class
    })
final class OrganisationCommand {
  @Command(name = "show", description = "Print the extension as `set` reads it, and what waits.")
  static final class Show implements Callable<Integer> {
    private final Invocation invocation;

    Show(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      OrganisationPack pack = ApiClient.of(invocation).get("/pack", OrganisationPack.class);
      Output output = invocation.output();
      output.result(
          pack,
          () -> {
            output.text(pack.text().isEmpty() ? "# The organisation adds nothing." : pack.text());
            // As comments, so that all of it can be edited and set again.
            pack.waiting().stream()
                .flatMap(OrganisationCommand::lines)
                .forEach(line -> output.line("# " + line));
          });
      return 0;
    }
  }

  @Command(name = "set", description = "Replace it. Exits 1 while it waits for a second admin.")
  static final class Replace implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(
        paramLabel = "FILE",
        description = "YAML with any of rules, roles and skills; or - for standard input.")
    private String file = "";

    @Option(names = "--dry-run", description = "Only show the difference.")
    private boolean dryRun;

    Replace(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      String text = new UserFiles(invocation).text(file, TeamFile.MAX_BYTES);
      // Here, a refusal can name the file.
      var _ = ExtensionFile.parse(text, UserFiles.label(file));
      OrganisationPack.Outcome outcome =
          ApiClient.of(invocation)
              .put(
                  "/pack",
                  new OrganisationPack.Order(text, null, dryRun),
                  OrganisationPack.Outcome.class);
      boolean waits = outcome.waiting() != null && !dryRun;
      Output output = invocation.output();
      output.result(
          outcome,
          () -> {
            OfVersions.print(output, outcome.difference());
            if (waits) {
              output.line("It waits for another admin of the organisation:");
              output.commands(
                  List.of(invocation.command("pack organisation approve " + outcome.waiting())));
            } else {
              output.line(dryRun ? "Nothing was changed." : "It holds for each new task.");
            }
          });
      return waits ? 1 : 0;
    }
  }

  /** An answer to a change that waits. */
  abstract static class Answer implements Callable<Integer> {
    private final Invocation invocation;
    private final String path;
    private final String done;

    @Parameters(paramLabel = "DIGEST", description = "As `pack organisation show` prints it.")
    private String digest = "";

    Answer(Invocation invocation, String path, String done) {
      this.invocation = invocation;
      this.path = path;
      this.done = done;
    }

    @Override
    public final Integer call() {
      OrganisationPack pack =
          ApiClient.of(invocation)
              .post(path, new OrganisationPack.Choice(digest), OrganisationPack.class);
      invocation.output().result(pack, () -> invocation.output().line(done));
      return 0;
    }
  }

  @Command(
      name = "approve",
      description = "Approve another admin's change, or a release's wider tools.")
  static final class Approve extends Answer {
    Approve(Invocation invocation) {
      super(invocation, "/pack/approve", "It holds for each new task.");
    }
  }

  @Command(name = "decline", description = "Decline or withdraw an admin's change.")
  static final class Decline extends Answer {
    Decline(Invocation invocation) {
      super(invocation, "/pack/decline", "The pack stays as it is.");
    }
  }

  private static Stream<String> lines(OrganisationPack.Waiting change) {
    return Stream.concat(
        Stream.of(
            "Waiting, from %s: %s"
                .formatted(
                    Objects.requireNonNullElse(change.by(), "the release"), change.digest())),
        change.difference().files().stream()
            .flatMap(file -> ("=== " + file.path() + "\n" + file.hunks()).lines()));
  }
}
