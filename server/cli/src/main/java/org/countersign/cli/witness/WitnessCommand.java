package org.countersign.cli.witness;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.countersign.cli.authority.OfTeam;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.countersign.core.witness.AlarmView;
import org.countersign.core.witness.WitnessList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code peer witness}. */
@Command(
    name = "witness",
    description = "See and ask for the cosignatures by which peers vouch for each other's ledgers.",
    subcommands = {
      WitnessCommand.ListWitnesses.class,
      WitnessCommand.Key.class,
      WitnessCommand.Ask.class,
      WitnessCommand.Held.class
    })
public final class WitnessCommand {
  /** A command that starts from the team's witnesses. */
  abstract static class OfWitnesses extends OfTeam {
    OfWitnesses(Invocation invocation) {
      super(invocation);
    }

    final WitnessList list() {
      return api.get(path("/witnesses"), WitnessList.class);
    }

    static WitnessList.Pair pair(WitnessList list, String peer) {
      return list.with(peer)
          .orElseThrow(() ->
              Refusal.notFound(
                  "peer-unknown",
                  "The team has no Countersign peer %s.".formatted(Printable.quoted(peer)),
                  "`countersign peer witness list` shows all."));
    }
  }

  @Command(
      name = "list",
      description = "Show how far the team and each peer have cosigned each other.")
  static final class ListWitnesses extends OfWitnesses {
    ListWitnesses(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      WitnessList list = list();
      output.result(
          list,
          () -> {
            output.line("The team's ledger has %d entries.".formatted(list.size()));
            output.table(
                List.of("PEER", "STATE", "COSIGNED OF OURS", "COSIGNED OF THEIRS"),
                list.peers().stream()
                    .map(pair ->
                        List.of(
                            pair.peer(), state(list, pair), seen(pair.ours()), seen(pair.theirs())))
                    .toList(),
                "It has no Countersign peer.");
          });
      return 0;
    }

    private static String state(WitnessList list, WitnessList.Pair pair) {
      if (!list.openWith(pair.peer()).isEmpty()) {
        return "ALARM " + list.openWith(pair.peer()).getFirst().id();
      }
      if (!pair.active()) {
        return "off";
      }
      return pair.offeredAt() == null ? "on" : "asked";
    }

    private static String seen(WitnessList.@Nullable Seen seen) {
      return seen == null
          ? "nothing"
          : "%d at %s".formatted(seen.size(), seen.at().truncatedTo(ChronoUnit.SECONDS));
    }
  }

  @Command(
      name = "key",
      description = "Print the key with which the team cosigns, for `verify --witness`.")
  static final class Key extends OfWitnesses {
    @Parameters(arity = "0..1", paramLabel = "PEER", description = "Print this peer's instead.")
    private @Nullable String peer;

    Key(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      String key = peer == null ? list().key() : pair(list(), peer).key();
      if (key == null) {
        throw Refusal.refused(
            "witness-key-missing",
            "There is no current witness key.",
            "A team gets one with `countersign peer init`, and a peer's comes with its card.");
      }
      output.result(Map.of("key", key), () -> output.line(key));
      return 0;
    }
  }

  @Command(
      name = "ask",
      description = "Send the newest checkpoint to a peer now, for it to cosign.")
  static final class Ask extends OfWitnesses {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration PAUSE = Duration.ofMillis(500);

    @Parameters(paramLabel = "PEER", description = "Its name.")
    private String peer = "";

    @Option(
        names = "--wait",
        description = "Wait up to five minutes for its cosignature. Exits 1 during an alarm.")
    private boolean wait;

    Ask(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      WitnessList asked =
          api.post(path("/witnesses/peers/%s/ask", peer), Map.of(), WitnessList.class);
      WitnessList list = wait ? answered(asked) : asked;
      output.result(
          list,
          () ->
              output.line(
                  (wait
                          ? "%s has cosigned the first %d entries."
                          : "%s is sent the checkpoint of %d entries. By hand, it goes with the next file.")
                      .formatted(peer, asked.size())));
      return 0;
    }

    private WitnessList answered(WitnessList asked) {
      long end = System.nanoTime() + PATIENCE.toNanos();
      while (System.nanoTime() - end < 0) {
        LockSupport.parkNanos(PAUSE.toNanos());
        WitnessList list = list();
        WitnessList.Pair pair = pair(list, peer);
        if (pair.offeredAt() == null && pair.ours() != null && pair.ours().size() >= asked.size()) {
          return list;
        }
        if (list.openWith(peer).stream().anyMatch(AlarmView::own)) {
          throw Refusal.refused(
              "fork-reported",
              "The peer %s reports that this team's ledger has forked.".formatted(peer),
              "`countersign peer fork list` shows all.");
        }
      }
      throw Refusal.unavailable(
          "witness-silent",
          "The peer %s has not cosigned within five minutes.".formatted(peer),
          "The server goes on asking. `countersign envelope outbox` shows what holds the post up.");
    }
  }

  @Command(
      name = "checkpoint",
      description =
          "Print the peer's newest checkpoint that the team has cosigned, for `ledger verify --since`.")
  static final class Held extends OfWitnesses {
    @Parameters(paramLabel = "PEER", description = "Its name.")
    private String peer = "";

    Held(Invocation invocation) {
      super(invocation);
    }

    @Override
    public Integer call() {
      WitnessList.Seen held = pair(list(), peer).theirs();
      if (held == null) {
        throw Refusal.refused(
            "not-witnessed",
            "The team has cosigned no checkpoint of %s yet.".formatted(peer),
            "The peer sends one with `countersign peer witness ask`.");
      }
      output.result(held, () -> output.exact(held.checkpoint()));
      return 0;
    }
  }
}
