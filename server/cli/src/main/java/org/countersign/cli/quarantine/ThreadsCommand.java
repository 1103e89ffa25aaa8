package org.countersign.cli.quarantine;

import java.util.List;
import java.util.Objects;
import org.countersign.cli.invocation.Invocation;
import org.countersign.core.quarantine.EnvelopeView;
import org.countersign.core.quarantine.ThreadView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code envelope threads}. */
@Command(
    name = "threads",
    description = "List the threads with peers, or print the one that an envelope is in.")
public final class ThreadsCommand extends OfEnvelopes {
  @Parameters(arity = "0..1", paramLabel = "ID", description = "An envelope's id, such as E-7.")
  private @Nullable String id;

  @Option(
      names = "--before",
      paramLabel = "ID",
      description = "Only those older than this envelope.")
  private String before = "";

  ThreadsCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    if (id == null) {
      ThreadView.ThreadList list =
          api.get(path("/threads?") + olderThan(before), ThreadView.ThreadList.class);
      output.result(list, () -> print(list));
    } else {
      ThreadView thread = api.get(path("/threads/%s", id.strip()), ThreadView.class);
      output.result(thread, () -> print(thread));
    }
    return 0;
  }

  private void print(ThreadView.ThreadList list) {
    output.table(
        List.of("ID", "ENVELOPES", "LAST", "STATE", "AT", "SUBJECT"),
        list.threads().stream()
            .map(each ->
                List.of(
                    each.id(),
                    Integer.toString(each.count()),
                    each.last().kind().word() + " " + EnvelopeReport.party(each.last()),
                    each.last().state().word(),
                    EnvelopeReport.second(each.last().at()),
                    Objects.requireNonNullElse(each.subject(), "")))
            .toList(),
        "The team has no thread.");
    new EnvelopeReport(output).more(list.next());
  }

  private void print(ThreadView thread) {
    output.line("Thread %s with %s".formatted(thread.id(), thread.peer()));
    if (thread.earlier() > 0) {
      output.line("%d older envelopes are left out.".formatted(thread.earlier()));
    }
    for (EnvelopeView view : thread.envelopes()) {
      output.line("");
      new EnvelopeReport(output).brief(view);
    }
  }
}
