package org.countersign.cli.authority;

import java.util.List;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.request.GrantForm;
import org.countersign.core.request.RequestList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code grant}. */
@Command(
    name = "grant",
    description = "Let another team's bots into a repository.",
    subcommands = {
      GrantCommand.Ask.class,
      ListRequests.class,
      GrantCommand.Held.class,
      RequestCommand.Show.class,
      RequestCommand.Approve.class,
      RequestCommand.Decline.class,
      RequestCommand.Revoke.class
    })
public final class GrantCommand {
  @Command(
      name = "request",
      description = "Request that --team, the repository's owner, issue a grant.")
  static final class Ask extends OfTeam {
    @Option(
        names = "--to",
        required = true,
        paramLabel = "TEAM",
        description = "The team that will hold it.")
    private String holder = "";

    @Option(
        names = "--repository",
        paramLabel = "NAME",
        description = "Where the owner has several.")
    private @Nullable String repository;

    @Option(
        names = "--path",
        required = true,
        paramLabel = "GLOB",
        description = "What it opens. May be repeated.")
    private List<String> paths = List.of();

    @Option(names = "--write", description = "To change them too. Default: only to read.")
    private boolean write;

    @Option(names = "--expires", paramLabel = "WHEN", description = "Such as 12h or 2030-01-31.")
    private @Nullable String expires;

    @Option(names = "--uses", paramLabel = "N", description = "How many tasks may use it.")
    private @Nullable Integer uses;

    @Option(names = "--ticket", paramLabel = "TEXT", description = "The record that asks for it.")
    private @Nullable String ticket;

    @Mixin private final ReasonOption reason = new ReasonOption();

    Ask(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return change(
          path("/requests/grants"),
          new GrantForm(holder, repository, paths, write, expires, uses, reason.text, ticket));
    }
  }

  @Command(name = "held", description = "List the grants that other teams have issued to this one.")
  static final class Held extends OfTeam {
    Held(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      RequestReport.print(output, api.get(path("/requests/grants/held"), RequestList.class));
      return 0;
    }
  }
}
