package org.countersign.gateway;

import java.util.function.BooleanSupplier;
import org.countersign.core.guard.ConnectorCall;
import org.countersign.core.guard.ToolCall;

/** Judges the tool calls in one run's model answers, before the run sees any part of them. */
public interface Guard {
  /**
   * Asked once for each call of an answer, in their order, from several virtual threads at once. It
   * does not wait for a person. If it throws, the call is denied.
   */
  Ruling judge(ToolCall call);

  /** Asked for each call of a remote connector. It does not wait for a person either. */
  default Hearing hear(ConnectorCall call) {
    return new Hearing(Denials.NO_RULING, () -> false);
  }

  /**
   * The word on a connector's call.
   *
   * @param send asked just before an allowed call is sent: whether it still may be. For one that a
   *     person allowed, it is true once.
   */
  record Hearing(Ruling ruling, BooleanSupplier send) {}
}
