package org.countersign.core.sandbox;

import java.time.Duration;
import java.util.Optional;

/** A run in progress. Any thread may call these, more than once. */
public interface Sandbox {
  /**
   * Waits until no process of the run is left and all its output is written. An interrupt stops the
   * run, and the thread stays interrupted.
   *
   * @throws org.countersign.core.Refusal if the sandbox was lost, and its files with it
   */
  Ending await();

  /** Ends the run, if it has not ended. Does not wait. */
  void stop();

  /** Adds to the run's time limit, where the runner can. A pod's is fixed. */
  default void allowLonger(Duration more) {}

  /** Lets the run go on for another server to adopt. Where none can, it is stopped. */
  default void leave() {
    stop();
  }

  /**
   * After the end, once that is on record. Until then a pod keeps its result for another server.
   */
  default void release() {}

  /** The digest of the image that really ran, as {@code sha256:} and hex. Ask after the end. */
  default Optional<String> imageDigest() {
    return Optional.empty();
  }
}
