package org.countersign.cli.ledger;

import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.browse.Erasure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code erase}. */
@Command(
    name = "erase",
    description = "Erase an entry's texts, a task's, or a person. It needs a clearance.")
public final class EraseCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(paramLabel = "TARGET", description = "Such as entry/17, task/T-3 or person/NAME.")
  private String target = "";

  @Option(names = "--dry-run", description = "Only say what would go and stay, and what it needs.")
  private boolean dryRun;

  @Mixin private final TeamOption option = new TeamOption();

  EraseCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    ApiClient api = ApiClient.of(invocation);
    String team = option.resolve(api);
    Erasure erasure =
        dryRun
            ? api.get(ApiClient.path("/teams/%s/erasure?target=%s", team, target), Erasure.class)
            : api.post(
                ApiClient.path("/teams/%s/erasure", team), Map.of("target", target), Erasure.class);
    invocation.output().result(erasure, () -> print(erasure));
    return 0;
  }

  private void print(Erasure erasure) {
    Output output = invocation.output();
    output.line(
        dryRun
            ? "Nothing was erased. This is what erasing %s would do.".formatted(erasure.target())
            : "Erased %s with the clearance %s. Entry %d records it."
                .formatted(erasure.target(), erasure.clearance(), erasure.entry()));
    output.section(dryRun ? "Goes" : "Gone", erasure.goes());
    output.section("Stays", erasure.stays());
    if (dryRun) {
      Erasure.Problem problem = erasure.problem();
      output.line("");
      output.line(
          problem == null
              ? "The clearance %s allows it.".formatted(erasure.clearance())
              : problem.reason() + " " + problem.remedy());
    }
  }
}
