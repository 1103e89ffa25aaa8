package org.countersign.console.page;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.countersign.core.Refusal;

/** Puts a failure into words for the person. */
public final class Failures {
  private static final Logger LOG = System.getLogger(Failures.class.getName());

  private Failures() {}

  /** A refusal speaks for itself. Anything else goes to the server's log, and not to the page. */
  public static String explain(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return Texts.lines(told(refusal.getMessage()));
    }
    LOG.log(Level.ERROR, "The console could not carry out a request.", failure);
    return t(
        "The server could not do that. Try again; if it fails again, its log names the cause.");
  }
}
