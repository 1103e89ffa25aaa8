package org.countersign.cli.authority;

import java.util.Map;
import org.countersign.cli.invocation.Choice;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.authority.Effect;
import org.countersign.core.request.ClearanceForm;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code clearance}. */
@Command(
    name = "clearance",
    description = "Ask for leave for one exact act, and spend it.",
    subcommands = {
      ClearanceCommand.Ask.class,
      ListRequests.class,
      RequestCommand.Show.class,
      RequestCommand.Approve.class,
      ClearanceCommand.Verify.class,
      ClearanceCommand.Use.class,
      RequestCommand.Decline.class,
      RequestCommand.Revoke.class
    })
public final class ClearanceCommand {
  private static final String ACTS =
      "merge, send, publish, deploy, purchase, delete, overwrite, restore or erase.";
  private static final String TARGET = "What is acted on, such as prod/eu.";
  private static final String DIGEST = "Of the content: a full commit id, a SHA-256 or a SHA-512.";

  @Command(
      name = "request",
      description = "Request a clearance: for an act, target and digest, or for a task's merge.")
  static final class Ask extends OfTeam {
    @Option(names = "--task", paramLabel = "ID", description = "For the merge of this task's head.")
    private @Nullable String task;

    @Option(names = "--act", paramLabel = "ACT", description = ACTS)
    private @Nullable String act;

    @Option(names = "--target", paramLabel = "NAME", description = TARGET)
    private @Nullable String target;

    @Option(names = "--digest", paramLabel = "HEX", description = DIGEST)
    private @Nullable String digest;

    @Option(
        names = "--expires",
        paramLabel = "WHEN",
        description = "Such as 12h or 2030-01-31. Default: 1d.")
    private @Nullable String expires;

    @Option(names = "--ticket", paramLabel = "TEXT", description = "The record that asks for it.")
    private @Nullable String ticket;

    @Mixin private final ReasonOption reason = new ReasonOption();

    Ask(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      ClearanceForm form =
          new ClearanceForm(
              task, act == null ? null : effect(act), target, digest, expires, reason.text, ticket);
      return change(path("/requests/clearances"), form);
    }
  }

  @Command(name = "verify", description = "Vouch for one of its conditions.")
  static final class Verify extends OfRequest {
    @Option(names = "--condition", required = true, paramLabel = "N", description = "Its number.")
    private int condition;

    @Option(
        names = "--evidence",
        required = true,
        paramLabel = "TEXT",
        description = "How you know, or a link to it.")
    private String evidence = "";

    Verify(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return change(route("/verify"), Map.of("condition", condition, "evidence", evidence));
    }
  }

  @Command(name = "use", description = "Spend it on an act that you then do. Exit 0 is your leave.")
  static final class Use extends OfRequest {
    @Option(names = "--act", required = true, paramLabel = "ACT", description = ACTS)
    private String act = "";

    @Option(names = "--target", required = true, paramLabel = "NAME", description = TARGET)
    private String target = "";

    @Option(names = "--digest", required = true, paramLabel = "HEX", description = DIGEST)
    private String digest = "";

    Use(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      Map<String, ?> cleared = Map.of("act", effect(act), "target", target, "digest", digest);
      return change(route("/use"), cleared);
    }
  }

  private static Effect effect(String word) {
    return Choice.of(Effect.class, word, "an act");
  }
}
