package org.countersign.cli.team;

import java.io.Console;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.client.Waiting;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.UserFiles;
import org.countersign.core.Refusal;
import org.countersign.core.request.Changed;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code secret}. */
@Command(
    name = "secret",
    description = "Store a team's keys and credentials.",
    subcommands = SecretCommand.SetValue.class)
public final class SecretCommand {
  @Command(name = "set", description = "Read a secret from standard input. Nothing reads it back.")
  static final class SetValue implements Callable<Integer> {
    private static final int LARGEST_SECRET = 64 * 1024;

    private final Invocation invocation;

    @Parameters(index = "0", paramLabel = "NAME", description = "Its name in the team file.")
    private String name = "";

    /** Taken here so that the parser does not print a value that was given by mistake. */
    @Parameters(index = "1..*", hidden = true)
    private List<String> surplus = List.of();

    @Mixin private final TeamOption option = new TeamOption();

    SetValue(Invocation invocation) {
      this.invocation = invocation;
    }

    @Override
    public Integer call() {
      if (!surplus.isEmpty() || name.contains("=")) {
        throw Refusal.badInput(
            "usage",
            "A secret's value is never an argument, where other users could see it.",
            "Give the name alone, and the value on standard input.");
      }
      ApiClient api = ApiClient.of(invocation);
      String team = option.resolve(api);
      String value = invocation.terminals().in() ? typed() : piped();
      if (value.isBlank()) {
        throw Refusal.badInput(
            "empty-secret",
            "The value is empty, so %s was left as it is.".formatted(name),
            "Give the value on standard input.");
      }
      Changed changed =
          api.put(
              ApiClient.path("/teams/%s/secrets/%s", team, name),
              Map.of("value", value),
              Changed.class);
      invocation
          .output()
          .result(
              new Stored(team, name, changed.applied(), changed.request()),
              () ->
                  Waiting.print(
                      invocation, team, changed, "Set %s for the team %s.".formatted(name, team)));
      return changed.applied() ? 0 : 1;
    }

    private record Stored(String team, String name, boolean set, @Nullable String request) {}

    private String piped() {
      return new UserFiles(invocation).text("-", LARGEST_SECRET).replaceFirst("\\n\\z", "");
    }

    @SuppressWarnings(
        "SystemConsoleNull") // Since JDK 25 it is null again where there is no terminal.
    private String typed() {
      Console console = System.console();
      if (console == null || !console.isTerminal()) {
        throw Refusal.badInput(
            "cannot-hide-input",
            "Typing cannot be hidden while standard output is redirected.",
            "Leave the redirection out, or give the value through a pipe.");
      }
      invocation.output().progressText("Value of %s (one line, not shown): ".formatted(name));
      char[] typed = console.readPassword();
      return typed == null ? "" : new String(typed);
    }
  }
}
