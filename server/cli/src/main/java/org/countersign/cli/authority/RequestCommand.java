package org.countersign.cli.authority;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.countersign.cli.client.SignatureOptions;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.request.RequestView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code request}. Its subcommands also serve {@code waiver}, {@code clearance} and {@code grant}.
 */
@Command(
    name = "request",
    description = "Decide on waivers, clearances, grants and changes.",
    subcommands = {
      ListRequests.class,
      RequestCommand.Show.class,
      RequestCommand.Statement.class,
      RequestCommand.Approve.class,
      RequestCommand.Decline.class,
      RequestCommand.Revoke.class
    })
public final class RequestCommand {
  record StatementText(String statement) {}

  record Consent(List<String> conditions, @Nullable String signature) {}

  @Command(name = "show", description = "Show its terms, and all that has happened to it.")
  static final class Show extends OfRequest {
    Show(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      RequestReport.print(invocation, api.get(route(""), RequestView.class));
      return 0;
    }
  }

  @Command(name = "statement", description = "Print the text that its approver signs.")
  static final class Statement extends OfRequest {
    @Option(
        names = "--conditions",
        paramLabel = "N",
        description = "How many the approval will have.")
    private int conditions;

    Statement(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      StatementText text = statement(this, conditions);
      output.result(
          text, () -> output.exactUnlessTerminal(text.statement(), invocation.terminals()));
      return 0;
    }
  }

  @Command(name = "approve", description = "Approve it. What waits for it then goes on by itself.")
  static final class Approve extends OfRequest {
    @Option(
        names = "--condition",
        paramLabel = "TEXT",
        description = "For a clearance: something that must be verified first. May be repeated.")
    private List<String> conditions = List.of();

    @Mixin private final SignatureOptions signing = new SignatureOptions();

    Approve(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() throws IOException {
      String signature =
          signing.resolve(
              invocation,
              () ->
                  SignatureOptions.naming(
                      statement(this, conditions.size()).statement(),
                      "request " + id.strip() + "\n"));
      return change(route("/approve"), new Consent(conditions, signature));
    }
  }

  @Command(name = "decline", aliases = "withdraw", description = "Say no, or withdraw your own.")
  static final class Decline extends OfRequest {
    @Mixin private final ReasonOption reason = new ReasonOption();

    Decline(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return change(route("/decline"), Map.of("reason", reason.text));
    }
  }

  @Command(name = "revoke", description = "End a waiver, clearance or grant before its time.")
  static final class Revoke extends OfRequest {
    @Mixin private final ReasonOption reason = new ReasonOption();

    Revoke(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      return change(route("/revoke"), Map.of("reason", reason.text));
    }
  }

  private static StatementText statement(OfRequest command, int conditions) {
    return command.api.get(
        command.route("/statement?conditions=" + conditions), StatementText.class);
  }
}
