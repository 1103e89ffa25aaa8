package org.countersign.cli.sandbox;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.sandbox.Confinement;
import org.countersign.core.sandbox.SandboxesView;
import org.countersign.core.team.CeilingFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sandbox}. */
@Command(
    name = "sandbox",
    description = "See what a team's bots are given.",
    subcommands = SandboxCommand.Show.class)
public final class SandboxCommand {
  @Command(name = "show", description = "Print the ceilings, and each bot's sandbox under them.")
  static final class Show implements Callable<Integer> {
    private final Invocation invocation;

    @Mixin private final TeamOption team = new TeamOption();

    Show(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      SandboxesView view =
          api.get(ApiClient.path("/teams/%s/sandboxes", team.resolve(api)), SandboxesView.class);
      Output output = invocation.output();
      output.result(
          view,
          () -> {
            output.line("A task may add approved hosts to these sandboxes, and may narrow them.");
            output.section("The organisation's ceiling", CeilingFile.lines(view.organisation()));
            output.section("The team's ceiling", CeilingFile.lines(view.team()));
            view.bots().forEach(bot -> output.section("The bot " + bot.name(), lines(bot)));
          });
      return 0;
    }

    private static List<String> lines(SandboxesView.Bot bot) {
      Confinement sandbox = bot.sandbox();
      if (sandbox == null) {
        return List.of("It would not be started. " + bot.refusal());
      }
      return Stream.concat(
              sandbox.describe().entrySet().stream()
                  .map(part -> part.getKey() + ": " + part.getValue()),
              sandbox.withheld().stream())
          .toList();
    }
  }
}
