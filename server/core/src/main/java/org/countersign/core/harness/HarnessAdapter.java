package org.countersign.core.harness;

/** Starts one kind of harness, and reads it. */
public interface HarnessAdapter {
  /**
   * The command line and variables for a run.
   *
   * @throws org.countersign.core.Refusal if this harness cannot do the assignment
   */
  Launch launch(Assignment assignment);

  /** A new transcript, for one run. */
  Transcript transcript();
}
