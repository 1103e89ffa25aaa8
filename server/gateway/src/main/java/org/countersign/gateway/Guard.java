package org.countersign.gateway;

import org.countersign.core.guard.ToolCall;

/** Judges the tool calls in one run's model answers, before the run sees any part of them. */
public interface Guard {
  /**
   * Asked once for each call of an answer, in their order, from several virtual threads at once. It
   * does not wait for a person. If it throws, the call is denied.
   */
  Ruling judge(ToolCall call);
}
