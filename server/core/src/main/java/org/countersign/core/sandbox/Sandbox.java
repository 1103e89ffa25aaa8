package org.countersign.core.sandbox;

/** A run in progress. Any thread may call these, more than once. */
public interface Sandbox {
  /**
   * Waits until no process of the run is left and all its output is written. An interrupt stops the
   * run, and the thread stays interrupted.
   */
  Ending await();

  /** Ends the run, if it has not ended. Does not wait. */
  void stop();
}
