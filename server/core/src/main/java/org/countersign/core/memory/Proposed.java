package org.countersign.core.memory;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a bot proposes to remember. Nothing finds it, and no bot gets it, until a person confirms.
 *
 * @param bot null if it came from a person's own client
 * @param flags the scanner's lesser findings
 */
public record Proposed(
    String id,
    PageText content,
    @Nullable String bot,
    @Nullable String task,
    List<String> flags,
    Instant at) {
  /** Those that wait, oldest first. */
  public record Waiting(List<Proposed> proposals) {}
}
