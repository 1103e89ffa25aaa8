package org.countersign.core.quarantine;

import java.time.Instant;
import java.util.List;
import org.countersign.core.envelope.Kind;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.scan.Verdict;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * An envelope in a list. It holds none of the content.
 *
 * @param id such as E-7
 * @param verdict the scanner's, when it came in
 * @param thread the id of its thread's first envelope
 * @param made the page or task that applying made
 */
public record EnvelopeLine(
    String id,
    boolean incoming,
    String peer,
    Kind kind,
    EnvelopeState state,
    DataClass dataClass,
    @Nullable Verdict verdict,
    String thread,
    @Nullable String made,
    Instant at,
    Instant expiresAt) {

  /** Newest first. {@code next} is the {@code before} of the next page, if there is one. */
  public record EnvelopeList(List<EnvelopeLine> envelopes, @Nullable String next) {}
}
