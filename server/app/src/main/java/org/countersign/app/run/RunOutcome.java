package org.countersign.app.run;

import java.util.List;
import org.countersign.core.outage.Trouble;
import org.countersign.core.sandbox.Ending;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended.
 *
 * @param tail the end of its log
 * @param budgetReached why the gateway refused a model call, if it did
 * @param trouble what the provider did to its last model call, if it failed that
 */
public record RunOutcome(
    Ending ending,
    String tail,
    List<String> refusedHosts,
    @Nullable String budgetReached,
    @Nullable Trouble trouble,
    boolean calledModel) {
  public RunOutcome(
      Ending ending, String tail, List<String> refusedHosts, @Nullable String budgetReached) {
    this(ending, tail, refusedHosts, budgetReached, null, false);
  }

  /** The ending, the refused hosts and the end of the log, for whoever has to mend the fault. */
  public String explanation() {
    String hosts =
        refusedHosts.isEmpty()
            ? ""
            : " The gateway refused %s; `network` in the team file lists the hosts that are allowed."
                .formatted(String.join(", ", refusedHosts));
    return ending.detail()
        + hosts
        + (tail.isBlank() ? "" : "\nIts output ended with:\n" + tail.strip());
  }
}
