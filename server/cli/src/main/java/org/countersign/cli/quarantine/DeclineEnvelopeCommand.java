package org.countersign.cli.quarantine;

import java.util.Map;
import org.countersign.cli.invocation.Invocation;
import org.countersign.cli.task.FalseAlarmOption;
import org.countersign.core.quarantine.EnvelopeView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code envelope decline}. */
@Command(name = "decline", description = "Turn a held envelope down.")
public final class DeclineEnvelopeCommand extends OfEnvelopes {
  @Parameters(paramLabel = "ID", description = "The envelope's id, such as E-7.")
  private String id = "";

  @Option(
      names = "--reason",
      required = true,
      paramLabel = "TEXT",
      description = "Why. The peer is told.")
  private String reason = "";

  @Mixin private final FalseAlarmOption falseAlarm = new FalseAlarmOption();

  DeclineEnvelopeCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    EnvelopeView view =
        api.post(
            path("/envelopes/%s/decline", id.strip()),
            falseAlarm.with(Map.of("reason", reason)),
            EnvelopeView.class);
    output.result(view, () -> output.line("Declined %s.".formatted(view.envelope().id())));
    return 0;
  }
}
