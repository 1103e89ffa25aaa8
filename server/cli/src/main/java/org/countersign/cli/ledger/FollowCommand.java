package org.countersign.cli.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.TeamOption;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.invocation.Output;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.browse.EntryView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** {@code ledger follow}. */
@Command(name = "follow", description = "Print each new entry as it is written, until Ctrl-C.")
public final class FollowCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin private final TeamOption team = new TeamOption();

  @Option(names = "--after", paramLabel = "N", description = "Start after this entry, and not now.")
  private @Nullable Long after;

  FollowCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    if (invocation.output().isJson()) {
      throw Refusal.badInput(
          "usage",
          "A stream is not one JSON document.",
          "Read /api/v1/teams/TEAM/events, or use `ledger list --json`.");
    }
    ApiClient api = ApiClient.of(invocation);
    api.download(
        ApiClient.path("/teams/%s/events", team.resolve(api))
            + (after == null ? "" : "?after=" + after),
        new Events(invocation.output()));
    throw Refusal.unavailable(
        "stream-ended",
        "The server has ended the stream.",
        "Go on with --after and the last entry's number.");
  }

  /** Prints each event as soon as its data is whole. */
  private static final class Events extends OutputStream {
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final Output output;

    Events(Output output) {
      this.output = output;
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      for (int i = from; i < from + count; i++) {
        write(bytes[i]);
      }
    }

    @Override
    public void write(int next) throws IOException {
      if (next != '\n') {
        line.write(next);
        return;
      }
      String text = line.toString(UTF_8);
      line.reset();
      if (text.startsWith("data:")) {
        print(Json.MAPPER.readTree(text.substring("data:".length())));
      }
      if (output.isClosed()) {
        throw new IOException("nobody reads the output");
      }
    }

    private void print(JsonNode data) {
      if (data.has("code")) {
        throw Refusal.refused(
            data.path("code").asString(),
            data.path("reason").asString(),
            data.path("remedy").asString());
      }
      output.line(
          String.join(
              "  ", ListEntriesCommand.row(Json.MAPPER.treeToValue(data, EntryView.class))));
    }
  }
}
