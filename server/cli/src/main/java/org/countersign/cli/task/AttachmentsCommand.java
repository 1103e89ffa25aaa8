package org.countersign.cli.task;

import java.io.IOException;
import java.util.List;
import org.countersign.cli.client.ApiClient;
import org.countersign.cli.client.RemoteTask;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.ledger.Downloaded;
import org.countersign.core.Refusal;
import org.countersign.core.file.Attachment;
import org.countersign.core.text.Sizes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "attachments", description = "List the brief's attachments, or save one.")
final class AttachmentsCommand extends OneTaskCommand {
  @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "The one to save.")
  private @Nullable String name;

  @Option(names = "--out", paramLabel = "FILE", description = "Where to write it.")
  private @Nullable String out;

  AttachmentsCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() throws IOException {
    if ((name == null) != (out == null)) {
      throw Refusal.badInput("usage", "NAME and --out go together.", "Give both, or neither.");
    }
    RemoteTask task = task();
    if (name != null && out != null) {
      Downloaded.save(
          invocation,
          task.api(),
          task.path() + ApiClient.path("/files/attachment?name=%s", name),
          out);
      return 0;
    }
    Attachment.Listing all =
        task.api().get(task.path() + "/files/attachments", Attachment.Listing.class);
    List<List<String>> rows =
        all.attachments().stream()
            .map(each ->
                List.of(
                    each.name(),
                    each.kept() ? Sizes.rounded(each.bytes()) : "removed",
                    each.sha256()))
            .toList();
    output.result(
        all,
        () -> {
          output.table(List.of("NAME", "SIZE", "SHA-256"), rows, "The brief has no attachments.");
          output.section("Remarks", all.remarks());
        });
    return 0;
  }
}
