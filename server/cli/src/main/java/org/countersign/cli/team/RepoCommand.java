package org.countersign.cli.team;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.Polling;
import org.countersign.cli.client.Polling.Look;
import org.countersign.cli.client.RemoteLog;
import org.countersign.cli.client.RunReport;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.task.RepositoryCheckView;
import org.countersign.core.task.RepositoryCheckView.State;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code repo}. */
@Command(
    name = "repo",
    description = "Try a team's repositories, and store evidence in them.",
    subcommands = {RepoCommand.Check.class, NotesCommand.class})
public final class RepoCommand {
  @Command(name = "check", description = "Run setup and gate on the base, with no bot.")
  static final class Check implements Callable<Integer> {
    private final Invocation invocation;
    private final Output output;

    @Option(
        names = {"--repository", "--repo"},
        paramLabel = "NAME",
        description = "Only this repository. Default: all.")
    private @Nullable String repository;

    @Mixin private final TeamOption team = new TeamOption();

    Check(Invocation invocation) {
      this.invocation = invocation;
      this.output = invocation.output();
    }

    @Override
    public Integer call() {
      ApiClient api = ApiClient.of(invocation);
      String path = ApiClient.path("/teams/%s/checks", team.resolve(api));
      Map<String, String> body = repository == null ? Map.of() : Map.of("repository", repository);
      List<RepositoryCheckView> ended = new ArrayList<>();
      for (RepositoryCheckView check : api.post(path, body, Checks.class).checks()) {
        output.progress("Checking %s.".formatted(check.repository()));
        ended.add(follow(api, path + "/" + check.id()));
      }
      output.result(new Checks(ended), () -> ended.forEach(this::print));
      return ended.stream().mapToInt(Check::exitStatus).max().orElse(0);
    }

    private RepositoryCheckView follow(ApiClient api, String path) {
      RemoteLog log = new RemoteLog(api, path);
      Polling.untilDone(
          output,
          () -> {
            boolean ended = api.get(path, RepositoryCheckView.class).state() != State.RUNNING;
            boolean news = log.drain(chunk -> output.progressText(log.headed(chunk)));
            if (ended) {
              return Look.DONE;
            }
            return news ? Look.NEWS : Look.NOTHING;
          });
      output.progressText(log.lineEnd());
      return api.get(path, RepositoryCheckView.class);
    }

    private void print(RepositoryCheckView check) {
      String state = check.state() == State.ERROR ? "could not run" : check.state().word();
      String commit = check.commit() == null ? "" : " at " + check.commit().shortId();
      output.line("");
      output.text("%s%s: %s. %s\n".formatted(check.repository(), commit, state, check.reason()));
      RunReport.print(output, check.runs());
    }

    private static int exitStatus(RepositoryCheckView check) {
      return switch (check.state()) {
        case GREEN -> 0;
        case RED -> 1;
        case RUNNING, ERROR -> 3;
      };
    }
  }

  private record Checks(List<RepositoryCheckView> checks) {}
}
