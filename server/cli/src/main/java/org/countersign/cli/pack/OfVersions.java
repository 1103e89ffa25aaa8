package org.countersign.cli.pack;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.pack.OrganisationPack;
import org.countersign.core.pack.PackDifference;
import org.countersign.core.pack.PackHistory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command on the versions of a team's pack, or of the organisation's. */
abstract class OfVersions implements Callable<Integer> {
  final Invocation invocation;

  @Mixin final TeamOption team = new TeamOption();

  @Option(names = "--organisation", description = "The organisation's pack, and not a team's.")
  boolean organisation;

  OfVersions(Invocation invocation) {
    this.invocation = invocation;
  }

  final String path(ApiClient api) {
    if (organisation && team.isGiven()) {
      throw Refusal.badInput(
          "usage", "Both --team and --organisation are given.", "Leave one of them out.");
    }
    return organisation ? "/pack" : ApiClient.path("/teams/%s/pack-versions", team.resolve(api));
  }

  static void print(Output output, PackDifference difference) {
    if (difference.files().isEmpty()) {
      output.line("No text differs, and no role's tools.");
    }
    for (PackDifference.Changed file : difference.files()) {
      output.line("=== " + file.path());
      file.hunks().lines().forEach(output::line);
    }
  }

  @Command(name = "history", description = "List the pack's versions, and each role's tools.")
  static final class History extends OfVersions {
    History(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      PackHistory history =
          organisation
              ? api.get(path(api), OrganisationPack.class).history()
              : api.get(path(api), PackHistory.class);
      Output output = invocation.output();
      output.result(
          history,
          () -> {
            output.table(
                List.of("VERSION", "CHANGED", "BY", "AT", "DIGEST"),
                history.versions().stream()
                    .map(each ->
                        List.of(
                            String.valueOf(each.number()),
                            each.part().word(),
                            each.by(),
                            each.at().truncatedTo(ChronoUnit.SECONDS).toString(),
                            each.digest().substring(0, 12)))
                    .toList(),
                "");
            output.section(
                "Tools",
                history.tools().entrySet().stream()
                    .map(each ->
                        each.getKey() + ": " + each.getValue().stream().map(Named::word).toList())
                    .toList());
            output.section("Not applied", history.notApplied());
          });
      return 0;
    }
  }

  @Command(name = "diff", description = "Show what differs between two versions of the pack.")
  static final class Diff extends OfVersions {
    @Option(names = "--from", paramLabel = "N", description = "Default: the one before --to.")
    private @Nullable Integer from;

    @Option(names = "--to", paramLabel = "N", description = "Default: the newest.")
    private @Nullable Integer to;

    Diff(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
      Optional.ofNullable(from).ifPresent(number -> query.add("from=" + number));
      Optional.ofNullable(to).ifPresent(number -> query.add("to=" + number));
      PackDifference difference = api.get(path(api) + "/difference" + query, PackDifference.class);
      invocation.output().result(difference, () -> print(invocation.output(), difference));
      return 0;
    }
  }
}
