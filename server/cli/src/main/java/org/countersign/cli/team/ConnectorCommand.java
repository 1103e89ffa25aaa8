package org.countersign.cli.team;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.Refusal;
import org.countersign.core.connector.ConnectorView;
import org.countersign.core.connector.ConnectorView.ListedTool;
import org.countersign.core.connector.ToolState;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code connector}. */
@Command(
    name = "connector",
    description = "See a team's connectors and their tools. The team file changes them.",
    subcommands = {ConnectorCommand.ListConnectors.class, ConnectorCommand.ListTools.class})
public final class ConnectorCommand {
  @Command(name = "list", description = "List the connectors, and the bots that have them.")
  static final class ListConnectors implements Callable<Integer> {
    private final Invocation invocation;
    @Mixin private final TeamOption team = new TeamOption();

    ListConnectors(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      ConnectorView.ConnectorList list =
          api.get(
              ApiClient.path("/teams/%s/connectors", team.resolve(api)),
              ConnectorView.ConnectorList.class);
      Output output = invocation.output();
      output.result(
          list,
          () ->
              output.table(
                  List.of("NAME", "WHERE", "ONLY READ", "BOTS"),
                  list.connectors().stream()
                      .map(each ->
                          List.of(
                              each.name(),
                              Objects.requireNonNullElse(each.url(), "in the sandbox"),
                              joined(each.reads()),
                              joined(each.bots())))
                      .toList(),
                  "The team has no connector."));
      return 0;
    }
  }

  @Command(
      name = "tools",
      description = "Ask a connector for its tools, and show the state of each.")
  static final class ListTools implements Callable<Integer> {
    private final Invocation invocation;
    @Mixin private final TeamOption team = new TeamOption();

    @Parameters(index = "0", paramLabel = "NAME", description = "The connector.")
    private String name = "";

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "TOOL",
        description = "Show this tool's whole definition, and the line that pins it.")
    private @Nullable String tool;

    ListTools(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation).withTimeout(Duration.ofMinutes(1));
      String of = team.resolve(api);
      ConnectorView.ListedTools all =
          api.post(
              ApiClient.path("/teams/%s/connectors/%s/listing", of, name),
              Map.of(),
              ConnectorView.ListedTools.class);
      Output output = invocation.output();
      if (tool == null) {
        output.result(all, () -> print(output, all.tools(), of));
      } else {
        ListedTool one = named(all.tools(), tool);
        output.result(one, () -> print(output, one));
      }
      return 0;
    }

    private void print(Output output, List<ListedTool> tools, String of) {
      output.table(
          List.of("TOOL", "STATE", "BOTS", "IT SAYS"),
          tools.stream()
              .map(each ->
                  List.of(
                      each.name(),
                      each.state().word(),
                      joined(each.bots()),
                      Printable.clip(each.description(), 70)))
              .toList(),
          "No tool is known.");
      output.line("A call waits for a person, unless the tool's state is reads.");
      output.commands(
          tools.stream()
              .filter(each -> each.digest() != null && each.state() != ToolState.READS)
              .limit(1)
              .map(each ->
                  invocation.command(
                      "connector tools %s %s --team %s"
                          .formatted(
                              ShellWord.quote(name),
                              ShellWord.quote(each.name()),
                              ShellWord.quote(of))))
              .toList());
    }

    private static void print(Output output, ListedTool one) {
      output.line("%s: %s".formatted(one.name(), one.state().word()));
      if (one.digest() != null) {
        output.text(one.definition() + "\n");
        output.line("If it only reads, have this under the connector's pins in the team file:");
        output.line("  %s: %s".formatted(one.name(), one.digest()));
      }
    }

    private static ListedTool named(List<ListedTool> tools, String wanted) {
      return tools.stream()
          .filter(each -> each.name().equals(wanted))
          .findFirst()
          .orElseThrow(() ->
              Refusal.notFound(
                  "unknown-tool",
                  "The connector does not list this tool.",
                  Spelling.advice(wanted, tools.stream().map(ListedTool::name).toList())));
    }
  }

  private static String joined(List<String> names) {
    return names.isEmpty() ? "none" : String.join(", ", names);
  }
}
