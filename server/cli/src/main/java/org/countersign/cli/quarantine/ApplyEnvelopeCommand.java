package org.countersign.cli.quarantine;

import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.task.FalseAlarmOption;
import org.countersign.core.quarantine.EnvelopeView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code envelope apply}. */
@Command(
    name = "apply",
    description = "Take a held envelope in. Read it first, with `envelope show`.")
public final class ApplyEnvelopeCommand extends OfEnvelopes {
  @Parameters(paramLabel = "ID", description = "The envelope's id, such as E-7.")
  private String id = "";

  @Option(
      names = "--repository",
      paramLabel = "NAME",
      description = "Where a brief is to run, if the team has several.")
  private @Nullable String repository;

  @Mixin private final FalseAlarmOption falseAlarm = new FalseAlarmOption();

  ApplyEnvelopeCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    EnvelopeView view =
        api.post(
            path("/envelopes/%s/apply", id.strip()),
            falseAlarm.with(repository == null ? Map.of() : Map.of("repository", repository)),
            EnvelopeView.class);
    String made = view.envelope().made();
    output.result(
        view,
        () ->
            output.line(
                "Applied %s%s."
                    .formatted(view.envelope().id(), made == null ? "" : " as " + made)));
    return 0;
  }
}
