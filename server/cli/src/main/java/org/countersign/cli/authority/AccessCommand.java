package org.countersign.cli.authority;

import java.util.List;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.request.AccessForm;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code access}. */
@Command(
    name = "access",
    description = "Let one task reach more hosts.",
    subcommands = {
      AccessCommand.Ask.class,
      ListRequests.class,
      RequestCommand.Show.class,
      RequestCommand.Approve.class,
      RequestCommand.Decline.class,
      RequestCommand.Revoke.class
    })
public final class AccessCommand {
  @Command(
      name = "request",
      description =
          "Request access for a task. If it has stopped, it goes on once that is approved.")
  static final class Ask extends OfTeam {
    @Option(names = "--task", required = true, paramLabel = "ID", description = "Such as T-7.")
    private String task = "";

    @Option(
        names = "--host",
        paramLabel = "HOST",
        description = "May be repeated. Default: those that the gateway has refused it.")
    private @Nullable List<String> hosts;

    @Option(names = "--expires", paramLabel = "WHEN", description = "Such as 12h or 2030-01-31.")
    private @Nullable String expires;

    @Option(names = "--ticket", paramLabel = "TEXT", description = "The record that asks for it.")
    private @Nullable String ticket;

    @Mixin private final ReasonOption reason = new ReasonOption();

    Ask(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return change(
          path("/requests/access"), new AccessForm(task, hosts, expires, reason.text, ticket));
    }
  }
}
