package org.countersign.cli.authority;

import java.util.List;
import org.countersign.cli.invocation.Choice;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.authority.Check;
import org.countersign.core.request.WaiverForm;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code waiver}. */
@Command(
    name = "waiver",
    description = "Ask for leave to pass one check.",
    subcommands = {
      WaiverCommand.Ask.class,
      ListRequests.class,
      RequestCommand.Show.class,
      RequestCommand.Approve.class,
      RequestCommand.Decline.class,
      RequestCommand.Revoke.class
    })
public final class WaiverCommand {
  @Command(
      name = "request",
      description = "Request a waiver. With --task, the rest is filled in from its refusal.")
  static final class Ask extends OfTeam {
    @Option(
        names = "--task",
        paramLabel = "ID",
        description = "Default: any task in the repository.")
    private @Nullable String task;

    @Option(
        names = "--check",
        paramLabel = "CHECK",
        description = "paths, gate-command, review, advisory, cooldown or threat-snapshot.")
    private @Nullable String check;

    @Option(
        names = "--repository",
        paramLabel = "NAME",
        description = "Where the team has several.")
    private @Nullable String repository;

    @Option(names = "--commit", paramLabel = "SHA", description = "Only for this head of the task.")
    private @Nullable String commit;

    @Option(
        names = "--path",
        paramLabel = "GLOB",
        description = "For the check paths: what may be touched too. May be repeated.")
    private List<String> paths = List.of();

    @Option(
        names = "--expires",
        paramLabel = "WHEN",
        description = "Such as 12h or 2030-01-31. Default: 7d.")
    private @Nullable String expires;

    @Option(names = "--uses", paramLabel = "N", description = "How many commits may pass by it.")
    private @Nullable Integer uses;

    @Option(
        names = "--ticket",
        required = true,
        paramLabel = "TEXT",
        description = "The record that asks for it.")
    private String ticket = "";

    @Mixin private final ReasonOption reason = new ReasonOption();

    Ask(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      WaiverForm form =
          new WaiverForm(
              check == null ? null : Choice.of(Check.class, check, "a check that can be waived"),
              repository,
              task,
              commit,
              paths,
              expires,
              uses,
              reason.text,
              ticket);
      return change(path("/requests/waivers"), form);
    }
  }
}
