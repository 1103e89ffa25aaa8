package org.countersign.cli.quarantine;

import java.util.List;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.quarantine.EnvelopeLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code envelope list}. */
@Command(name = "list", description = "List the envelopes that are held in quarantine.")
public final class ListEnvelopesCommand extends OfEnvelopes {
  @Option(names = "--all", description = "Every envelope, in and out.")
  private boolean all;

  @Option(
      names = "--before",
      paramLabel = "ID",
      description = "Only those older than this envelope.")
  private String before = "";

  ListEnvelopesCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    EnvelopeLine.EnvelopeList list =
        api.get(
            path("/envelopes?all=%s&", all) + olderThan(before), EnvelopeLine.EnvelopeList.class);
    output.result(
        list,
        () -> {
          output.table(
              List.of("ID", "KIND", "PEER", "CLASS", "STATE", "SCAN", "EXPIRES"),
              list.envelopes().stream().map(ListEnvelopesCommand::row).toList(),
              all ? "The team has no envelope." : "Nothing is held.");
          new EnvelopeReport(output).more(list.next());
        });
    return 0;
  }

  private static List<String> row(EnvelopeLine line) {
    return List.of(
        line.id(),
        line.kind().word(),
        EnvelopeReport.party(line),
        line.dataClass().word(),
        line.state().word(),
        line.verdict() == null ? "" : line.verdict().name(),
        EnvelopeReport.second(line.expiresAt()));
  }
}
