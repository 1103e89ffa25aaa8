package org.countersign.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.ledger.Checkpoint;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ledger checkpoint}. */
@Command(name = "checkpoint", description = "Print the ledger's signed head, to keep elsewhere.")
public final class CheckpointCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin private final TeamOption team = new TeamOption();

  CheckpointCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    ApiClient api = ApiClient.of(invocation);
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    api.download(ApiClient.path("/teams/%s/ledger/checkpoint", team.resolve(api)), answer);
    String note = answer.toString(UTF_8);
    Checkpoint checkpoint = Checkpoint.claimedBy(note);
    Output output = invocation.output();
    output.result(
        Map.of("checkpoint", note, "size", checkpoint.size(), "root", checkpoint.root().base64()),
        () -> output.text(note));
    return 0;
  }
}
