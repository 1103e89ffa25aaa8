package org.countersign.cli.ledger;

import java.util.List;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Refusal;
import org.countersign.core.browse.EntryView;
import org.countersign.core.browse.InclusionProof;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ledger show}. */
@Command(name = "show", description = "Print one entry, with its texts and its inclusion proof.")
public final class ShowEntryCommand implements Callable<Integer> {
  private record Shown(
      EntryView entry, @Nullable InclusionProof inclusion, List<String> problems) {}

  private final Invocation invocation;

  @Mixin private final TeamOption team = new TeamOption();

  @Parameters(paramLabel = "N", description = "The entry's index, from 0.")
  private long index;

  ShowEntryCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Shown shown = fetch(ApiClient.of(invocation));
    invocation.output().result(shown, () -> print(invocation.output(), shown));
    return shown.problems().isEmpty() ? 0 : 1;
  }

  private Shown fetch(ApiClient api) {
    String path = ApiClient.path("/teams/%s/ledger/entries/%s", team.resolve(api), index);
    EntryView entry = api.get(path, EntryView.class);
    if (entry.problem() != null) {
      return new Shown(entry, null, List.of(entry.problem()));
    }
    try {
      return new Shown(entry, api.get(path + "/proof", InclusionProof.class), List.of());
    } catch (Refusal e) {
      if (e.kind() != Refusal.Kind.REFUSED) {
        throw e;
      }
      return new Shown(entry, null, List.of(e.getMessage()));
    }
  }

  private static void print(Output output, Shown shown) {
    EntryView entry = shown.entry();
    if (entry.time() != null) {
      output.line("Entry %d: %s".formatted(entry.index(), entry.kind()));
      output.table(
          List.of(
              List.of("time", entry.time().toString()),
              List.of(
                  "actor",
                  entry.actorName().equals(entry.actor())
                      ? entry.actor()
                      : "%s (%s)".formatted(entry.actorName(), entry.actor())),
              List.of("chain", entry.chain())));
      output.section("Data", members(entry, false));
      output.section("Texts", members(entry, true));
    } else {
      output.line("Entry %d is NOT what the server signed.".formatted(entry.index()));
    }
    InclusionProof inclusion = shown.inclusion();
    if (inclusion != null) {
      output.section("Leaf hash", List.of(inclusion.leafHash()));
      output.section("Inclusion proof, from the leaf up", inclusion.proof());
      output.line("");
      output.line("Checkpoint:");
      output.text(inclusion.checkpoint());
    }
    output.section("Problems", shown.problems());
  }

  private static List<String> members(EntryView entry, boolean texts) {
    return entry.data().stream()
        .filter(member -> member.text() == texts)
        .map(member -> member.name() + ": " + member.value())
        .toList();
  }
}
