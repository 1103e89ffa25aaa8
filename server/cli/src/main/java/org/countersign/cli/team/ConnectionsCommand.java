package org.countersign.cli.team;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.team.ConnectionReport;
import org.countersign.core.team.TeamFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code team test}. */
@Command(
    name = "test",
    description =
        "Try whether the server gets through to a team's repositories, providers and connectors.")
final class ConnectionsCommand implements Callable<Integer> {
  private static final int LARGEST_SECRET = 64 * 1024;

  private record Reports(List<ConnectionReport> connections) {}

  private final Invocation invocation;

  @Option(
      names = {"--repository", "--repo"},
      paramLabel = "NAME",
      description = "Only this repository.")
  private @Nullable String repository;

  @Option(names = "--provider", paramLabel = "NAME", description = "Only this provider.")
  private @Nullable String provider;

  @Option(names = "--connector", paramLabel = "NAME", description = "Only this connector.")
  private @Nullable String connector;

  @Option(
      names = "--file",
      paramLabel = "TEAM.yaml",
      description = "Those of this team file, which need not be applied.")
  private @Nullable String file;

  @Option(
      names = "--secret-stdin",
      description = "Use the key or credential on standard input, and do not store it.")
  private boolean secretOnInput;

  @Mixin private final TeamOption team = new TeamOption();

  ConnectionsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    ApiClient api = ApiClient.of(invocation).withTimeout(Duration.ofMinutes(10));
    UserFiles files = new UserFiles(invocation);
    Map<String, @Nullable String> order = new HashMap<>();
    if (file == null) {
      order.put("team", team.resolve(api));
    } else {
      order.put("text", files.text(file, TeamFile.MAX_BYTES));
      order.put("directory", String.valueOf(invocation.resolve(file).getParent()));
    }
    order.put("repository", repository);
    order.put("provider", provider);
    if (connector != null) {
      order.put("connector", connector);
    }
    order.put("secret", secretOnInput ? files.text("-", LARGEST_SECRET) : null);
    Output output = invocation.output();
    output.progress("Connecting.");
    Reports reports = api.post("/connection-tests", order, Reports.class);
    output.result(reports, () -> reports.connections().forEach(report -> print(output, report)));
    return reports.connections().stream().allMatch(ConnectionReport::works) ? 0 : 1;
  }

  private static void print(Output output, ConnectionReport report) {
    output.line(
        "%s %s: %s. %s"
            .formatted(
                report.kind().word(),
                report.name(),
                report.works() ? "works" : "fails",
                report.detail()));
    output.section("Its models", report.models());
  }
}
