package org.countersign.gateway;

import org.jspecify.annotations.Nullable;

/** The server's word on a model call. */
public sealed interface Admission {
  /** It stops the harness. */
  record Refused(String reason) implements Admission {}

  /**
   * Its worst case is reserved.
   *
   * @param outputCap what the call must be held to, if a budget applies
   */
  record Reserved(@Nullable Long outputCap, Settlement settlement) implements Admission {}

  /** Called once for a call, before the bot sees the end of the answer. */
  interface Settlement {
    /** Unless {@code reported}, the usage is the most that it can have been. */
    void settle(Usage usage, boolean reported);
  }
}
