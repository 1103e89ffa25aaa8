package org.countersign.cli.quarantine;

import org.countersign.cli.invocation.Invocation;
import org.countersign.core.quarantine.EnvelopeView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code envelope show}. */
@Command(
    name = "show",
    description = "Print an envelope, with its signer, its findings and what applying will do.")
public final class ShowEnvelopeCommand extends OfEnvelopes {
  @Parameters(paramLabel = "ID", description = "The envelope's id, such as E-7.")
  private String id = "";

  ShowEnvelopeCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public Integer call() {
    EnvelopeView view = api.get(path("/envelopes/%s", id.strip()), EnvelopeView.class);
    output.result(view, () -> new EnvelopeReport(output).whole(view));
    return 0;
  }
}
