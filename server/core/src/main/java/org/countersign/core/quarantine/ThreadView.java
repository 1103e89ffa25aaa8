package org.countersign.core.quarantine;

import java.util.List;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * The envelopes that answer one another, in both directions and oldest first.
 *
 * @param id that of the first
 * @param dataClass the lowest that a reply may have
 * @param earlier how many older ones are left out
 */
public record ThreadView(
    String team,
    String id,
    String peer,
    DataClass dataClass,
    List<EnvelopeView> envelopes,
    int earlier) {
  /**
   * A thread in a list.
   *
   * @param subject of its first envelope, if the team has sent or applied that
   */
  public record ThreadLine(String id, @Nullable String subject, int count, EnvelopeLine last) {}

  /** The latest first. {@code next} is the {@code before} of the next page, if there is one. */
  public record ThreadList(List<ThreadLine> threads, @Nullable String next) {}
}
