package org.countersign.gateway;

import java.util.concurrent.CompletableFuture;

/** The guard's word on a tool call. */
public sealed interface Ruling {
  Allowed ALLOWED = new Allowed();

  /** One that needs no waiting. */
  sealed interface Final extends Ruling {}

  record Allowed() implements Final {}

  /**
   * The model is told both.
   *
   * @param reason a sentence that repeats nothing of the call
   */
  record Denied(String rule, String reason) implements Final {}

  /**
   * The answer waits until a person decides, or the hold expires.
   *
   * @param outcome if it fails, the call is denied. The gateway cancels it once the call can no
   *     longer run, as when the run has ended.
   */
  record Held(CompletableFuture<Final> outcome) implements Ruling {}
}
