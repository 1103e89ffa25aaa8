package org.countersign.cli.sandbox;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.sandbox.StorageView;
import org.countersign.core.text.Sizes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code storage}. */
@Command(
    name = "storage",
    description = "List and clear what bots keep between runs.",
    subcommands = {StorageCommand.ListAll.class, StorageCommand.Clear.class})
public final class StorageCommand {
  @Command(name = "list", description = "List the team's kept storage.")
  static final class ListAll implements Callable<Integer> {
    private final Invocation invocation;

    @Mixin private final TeamOption team = new TeamOption();

    ListAll(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      StorageView.Listing kept =
          api.get(
              ApiClient.path("/teams/%s/sandboxes/storage", team.resolve(api)),
              StorageView.Listing.class);
      List<List<String>> rows =
          kept.storage().stream()
              .map(each ->
                  List.of(
                      each.name(),
                      each.belonging(),
                      Sizes.rounded(each.bytes()),
                      each.keptAt().truncatedTo(ChronoUnit.SECONDS).toString()))
              .toList();
      Output output = invocation.output();
      output.result(
          kept,
          () ->
              output.table(
                  List.of("NAME", "KIND", "SIZE", "KEPT AT"),
                  rows,
                  "The team's bots keep nothing."));
      return 0;
    }
  }

  @Command(name = "clear", description = "Delete a bot's own storage, or a shared one.")
  static final class Clear implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(
        paramLabel = "NAME",
        description = "The bot's name, or with --task the shared storage's.")
    private String name = "";

    @Option(names = "--task", paramLabel = "ID", description = "The task whose bots share it.")
    private @Nullable String task;

    @Option(
        names = "--repository",
        paramLabel = "NAME",
        description = "Only what the bot keeps in this repository.")
    private @Nullable String repository;

    @Mixin private final TeamOption team = new TeamOption();

    Clear(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      StorageView.Listing cleared =
          api.post(
              ApiClient.path("/teams/%s/sandboxes/storage/clear", team.resolve(api)),
              new StorageView.Choice(name, repository, task),
              StorageView.Listing.class);
      Output output = invocation.output();
      output.result(
          cleared,
          () ->
              cleared
                  .storage()
                  .forEach(each ->
                      output.line(
                          "Cleared %s (%s): %s."
                              .formatted(
                                  each.name(), each.belonging(), Sizes.rounded(each.bytes())))));
      return 0;
    }
  }
}
