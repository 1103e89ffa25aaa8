package org.countersign.cli.evidence;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.LedgerKey;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.client.Waiting;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Refusal;
import org.countersign.core.browse.KeyList;
import org.countersign.core.request.Changed;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code ledger key}. */
@Command(
    name = "key",
    description = "Print the key that verifies the team's evidence, or change it.",
    subcommands = {KeyCommand.ListKeys.class, KeyCommand.Rotate.class, KeyCommand.Revoke.class})
final class KeyCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin private final TeamOption team = new TeamOption();

  @Option(
      names = "--commits",
      description = "Print the key of its commits instead, as a line for git's allowed signers.")
  private boolean commits;

  @Option(
      names = "--all",
      description = "Print the file for auditors: every key, and which are revoked.")
  private boolean all;

  private record KeyFile(List<String> lines) {}

  KeyCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    if (all && commits) {
      throw Refusal.badInput(
          "usage", "--all and --commits print different files.", "Give one of them.");
    }
    ApiClient api = ApiClient.of(invocation);
    if (all) {
      KeyFile file =
          api.get(ApiClient.path("/teams/%s/ledger/key/all", team.resolve(api)), KeyFile.class);
      invocation.output().result(file, () -> file.lines().forEach(invocation.output()::line));
      return 0;
    }
    LedgerKey key = LedgerKey.of(api, team.resolve(api));
    String line = commits ? "*@countersign.invalid " + key.commitKey() : key.key();
    invocation.output().result(key, () -> invocation.output().line(line));
    return 0;
  }

  /** {@code --team} counts on either side of the subcommand's name. */
  abstract static class OfKeys implements Callable<Integer> {
    final Invocation invocation;
    final ApiClient api;

    @Mixin private final TeamOption option = new TeamOption();
    @ParentCommand private @Nullable KeyCommand parent;

    OfKeys(Invocation invocation) {
      this.invocation = invocation;
      this.api = ApiClient.of(invocation);
    }

    final String team() {
      return (option.isGiven() || parent == null ? option : parent.team).resolve(api);
    }

    final void print(KeyList list) {
      invocation
          .output()
          .table(
              List.of("KEY", "STATE", "SINCE", "ENTRY", "HELD BY"),
              list.keys().stream()
                  .map(key ->
                      List.of(
                          key.id(),
                          key.state().word(),
                          key.since().truncatedTo(ChronoUnit.SECONDS).toString(),
                          Long.toString(key.entry()),
                          key.source() == null ? "the server" : "source " + key.source()))
                  .toList(),
              "The ledger has no key.");
    }
  }

  @Command(name = "list", description = "List the ledger's keys, and the operator's key sources.")
  static final class ListKeys extends OfKeys {
    ListKeys(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      KeyList list = api.get(ApiClient.path("/teams/%s/ledger/key/history", team()), KeyList.class);
      invocation
          .output()
          .result(
              list,
              () -> {
                print(list);
                invocation.output().section("Key sources", list.sources());
              });
      return 0;
    }
  }

  @Command(name = "rotate", description = "Ask for a new key. Old evidence still verifies.")
  static final class Rotate extends OfKeys {
    @Option(
        names = "--from",
        paramLabel = "SOURCE",
        description = "A key source that the operator has named. Default: the server makes a key.")
    private @Nullable String source;

    Rotate(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      if (source != null && source.isBlank()) {
        throw Refusal.badInput("usage", "--from is empty.", "Name a key source, or leave it out.");
      }
      String team = team();
      Changed changed =
          api.post(
              ApiClient.path("/teams/%s/ledger/key/rotate", team),
              source == null ? Map.of() : Map.of("source", source),
              Changed.class);
      return Waiting.report(
          invocation,
          team,
          changed,
          "The ledger of %s has a new key. Give auditors what `ledger key --all` prints."
              .formatted(team));
    }
  }

  @Command(name = "revoke", description = "Record that a retired key may be in other hands.")
  static final class Revoke extends OfKeys {
    @Parameters(paramLabel = "KEYID", description = "Its eight hex digits.")
    private String key = "";

    @Option(
        names = "--reason",
        required = true,
        paramLabel = "TEXT",
        description = "Why, for whoever reads the ledger later.")
    private String reason = "";

    Revoke(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      KeyList list =
          api.post(
              ApiClient.path("/teams/%s/ledger/key/revoke", team()),
              Map.of("key", key, "reason", reason),
              KeyList.class);
      invocation
          .output()
          .result(
              list,
              () -> {
                print(list);
                invocation.output().line("");
                invocation
                    .output()
                    .line(
                        "Auditors learn of it only from what `ledger key --all` prints. Give them that.");
              });
      return 0;
    }
  }
}
