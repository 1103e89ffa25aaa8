package org.countersign.cli.embedded;

import org.countersign.cli.invocation.Invocation;
import org.countersign.core.Home;
import org.countersign.core.Refusal;

/** The home of a command that works on this machine only. */
public final class LocalHome {
  private LocalHome() {}

  /** Refuses {@code --server}: ignoring it would act on another server than the one meant. */
  public static Home of(Invocation invocation) {
    if (invocation.server().isPresent()) {
      throw Refusal.badInput(
          "usage",
          "This command works on a home on this machine, not on --server.",
          "Leave --server out, and name the home with --home.");
    }
    return invocation.home();
  }
}
