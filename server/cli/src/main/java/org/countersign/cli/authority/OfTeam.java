package org.countersign.cli.authority;

import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.cli.invocation.ShellWord;
import org.countersign.core.request.RequestView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A command about one team. */
public abstract class OfTeam implements Callable<Integer> {
  protected final Invocation invocation;
  protected final Output output;
  protected final ApiClient api;

  @Mixin private final TeamOption option = new TeamOption();
  private @Nullable String team;

  protected OfTeam(Invocation invocation) {
    this.invocation = invocation;
    this.output = invocation.output();
    this.api = ApiClient.of(invocation);
  }

  protected final String team() {
    if (team == null) {
      team = option.resolve(api);
    }
    return team;
  }

  /** A route below the team's. */
  protected final String path(String pattern, Object... values) {
    return ApiClient.path("/teams/%s", team()) + ApiClient.path(pattern, values);
  }

  /** A command for the user to type next. */
  protected final String command(String arguments) {
    return invocation.command(arguments + " --team " + ShellWord.quote(team()));
  }

  /** Posts to a route that answers with a request, and prints that. */
  final int change(String path, Object body) {
    RequestReport.print(invocation, api.post(path, body, RequestView.class));
    return 0;
  }
}
