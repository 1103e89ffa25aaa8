package org.countersign.core.pack;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An organisation's extension of the pack.
 *
 * @param text the one in force, as YAML
 */
public record OrganisationPack(String text, PackHistory history, List<Waiting> waiting) {
  /**
   * A change that holds once an admin approves it.
   *
   * @param digest what the approval must name
   * @param by null for the wider tools of a release
   */
  public record Waiting(
      String digest, @Nullable String by, boolean mayApprove, PackDifference difference) {}

  /**
   * A new extension.
   *
   * @param replaces the number of the version that its author saw, or null for whichever is newest
   */
  public record Order(String text, @Nullable Integer replaces, @Nullable Boolean dryRun) {}

  /**
   * What has come of an order.
   *
   * @param widens whether it needs approval
   * @param waiting its digest, if it waits for that
   */
  public record Outcome(PackDifference difference, boolean widens, @Nullable String waiting) {}

  /** Names a change that waits. */
  public record Choice(String digest) {}
}
