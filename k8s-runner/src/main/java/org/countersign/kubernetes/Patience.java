package org.countersign.kubernetes;

import java.time.Duration;

/**
 * How long a run waits for what may pass.
 *
 * @param pull for an image that could not be pulled
 * @param room for a node, or for room in the quota
 * @param start for the whole start, with the pull of a large image
 * @param policy for a network policy that is applied late
 * @param silence for a pod that has lost its link
 */
public record Patience(
    Duration pull, Duration room, Duration start, Duration policy, Duration silence) {
  public static final Patience USUAL =
      new Patience(
          Duration.ofSeconds(30),
          Duration.ofMinutes(5),
          Duration.ofMinutes(15),
          Duration.ofSeconds(10),
          Duration.ofMinutes(2));
}
