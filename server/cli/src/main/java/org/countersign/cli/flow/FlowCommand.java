package org.countersign.cli.flow;

import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.flow.Flow;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.flow.FlowViews;
import org.countersign.core.pack.Pack;
import org.countersign.core.pack.Repertoire;
import org.countersign.core.pack.RepertoireView;
import org.countersign.core.pack.RepertoireView.ClassEntry;
import org.countersign.core.pack.RepertoireView.FlowEntry;
import org.countersign.core.task.FlowView;
import org.countersign.core.team.OwnMethod;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Yaml;
import org.countersign.core.team.YamlReader;
import org.countersign.core.text.TextFile;
import org.countersign.pack.PackFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code flow}. */
@Command(
    name = "flow",
    description = "See a team's classes and flows, and check a flow.",
    subcommands = {FlowCommand.ListFlows.class, FlowCommand.Show.class, FlowCommand.Check.class})
public final class FlowCommand {
  /** Whose classes and flows are meant. */
  static final class Whose {
    @Mixin private final TeamOption team = new TeamOption();

    @Option(names = "--shipped", description = "Only those of this release, with no server.")
    private boolean shipped;

    RepertoireView read(Invocation invocation) {
      if (shipped) {
        return new Repertoire(new Pack(PackFiles.read()), OwnMethod.NONE).view();
      }
      ApiClient api = ApiClient.of(invocation);
      return api.get(ApiClient.path("/teams/%s/flows", team.resolve(api)), RepertoireView.class);
    }
  }

  @Command(name = "list", description = "List the classes that a brief can name, and the flows.")
  static final class ListFlows implements Callable<Integer> {
    private final Invocation invocation;

    @Mixin private final Whose whose = new Whose();

    ListFlows(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      RepertoireView all = whose.read(invocation);
      Output output = invocation.output();
      output.result(
          all,
          () -> {
            output.table(
                List.of("CLASS", "FROM", "FLOW", "ROLE", "TIER", "EFFORT", "REVIEWS"),
                all.classes().stream().map(ListFlows::row).toList(),
                "There are no classes.");
            output.line("");
            output.table(
                List.of("FLOW", "FROM", "STEPS"),
                all.flows().stream()
                    .map(flow ->
                        List.of(flow.name(), from(flow.own()), FlowReport.line(flow.shape())))
                    .toList(),
                "There are no flows.");
            output.line("");
            output.line("Steps in [brackets] are optional. Those joined by + run side by side.");
          });
      return 0;
    }

    private static List<String> row(ClassEntry each) {
      return List.of(
          each.name(),
          from(each.own()),
          each.flow(),
          each.role().word(),
          each.tier().word(),
          each.effort() == null ? "-" : each.effort().word(),
          String.valueOf(each.reviews()));
    }

    private static String from(boolean own) {
      return own ? "team" : "pack";
    }
  }

  @Command(name = "show", description = "Print a flow as YAML, to read or to start one's own from.")
  static final class Show implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "NAME", description = "The flow's name.")
    private String name = "";

    @Mixin private final Whose whose = new Whose();

    Show(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      FlowEntry flow = whose.read(invocation).flow(name);
      invocation.output().result(flow, () -> invocation.output().text(flow.text()));
      return 0;
    }
  }

  @Command(
      name = "check",
      description = "Check a flow, or the classes and flows of a team file, with no server.")
  static final class Check implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(
        paramLabel = "FILE",
        description = "A flow or a team file, or - for standard input.")
    private String file = "";

    Check(Invocation invocation) {
      this.invocation = invocation;
    }

    record Checked(boolean valid, List<FlowView> flows) {}

    @Override
    public Integer call() {
      String text = TextFile.normalise(new UserFiles(invocation).text(file, TeamFile.MAX_BYTES));
      String label = UserFiles.label(file);
      Pack pack = new Pack(PackFiles.read());
      List<FlowView> flows =
          isTeamFile(text, label) ? ofTeam(pack, text, label) : alone(pack, text, label);
      Output output = invocation.output();
      output.result(
          new Checked(true, flows),
          () -> {
            if (flows.isEmpty()) {
              output.line("The team file is valid, and has no flows of its own.");
            }
            flows.forEach(flow -> FlowReport.print(output, flow));
          });
      return 0;
    }

    private static List<FlowView> alone(Pack pack, String text, String label) {
      Flow flow = FlowFile.check(text, label);
      Repertoire.requireKnownSkills(pack, flow, label);
      return List.of(FlowViews.of(flow));
    }

    private List<FlowView> ofTeam(Pack pack, String text, String label) {
      TeamSpec team = TeamFile.parse(text, label, invocation.resolve(file).getParent());
      Repertoire.check(pack, team, label);
      return new Repertoire(pack, team.method())
          .view().flows().stream().filter(FlowEntry::own).map(FlowEntry::shape).toList();
    }

    private static boolean isTeamFile(String text, String label) {
      return YamlReader.read(text, label).orElse(null) instanceof Yaml.Mapping keys
          && keys.entries().stream()
              .anyMatch(entry -> entry.key().text().equalsIgnoreCase("repositories"));
    }
  }
}
