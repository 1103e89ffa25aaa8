package org.countersign.cli.egress;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Refusal;
import org.countersign.core.egress.EgressRules;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code egress}. */
@Command(
    name = "egress",
    description = "Try network rules, with no server.",
    subcommands = EgressCommand.Check.class)
public final class EgressCommand {
  @Command(name = "check", description = "Judge a URL by its name alone. Contacts nothing.")
  static final class Check implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(arity = "0..1", paramLabel = "URL", description = "A URL, or host:port.")
    private @Nullable String url;

    @Option(
        names = "--allow",
        arity = "1..*",
        paramLabel = "PATTERN",
        description = "As in a team file's network: host, host:port or *.domain.")
    private List<String> patterns = new ArrayList<>();

    @Option(
        names = "--as-operator",
        description =
            "Judge as if the operator wrote the patterns, which may permit an internal address.")
    private boolean operator;

    Check(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      String asked = url == null ? urlAfterPatterns() : url;
      EgressRules.Judgement judgement = EgressRules.of(patterns, operator).judgeName(asked);
      String answer = judgement.allowed() ? "Allowed: " : "Refused: ";
      Output output = invocation.output();
      output.result(judgement, () -> output.line(answer + judgement.reason()));
      return judgement.allowed() ? 0 : 1;
    }

    /** {@code --allow} takes all that follows it, but no pattern has a scheme. */
    private String urlAfterPatterns() {
      if (patterns.size() < 2 || !patterns.getLast().contains("://")) {
        throw Refusal.badInput("usage", "The URL is missing.", "Put it ahead of --allow.");
      }
      return patterns.removeLast();
    }
  }
}
