package org.countersign.core.browse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What erasing one target does, and whether it may happen.
 *
 * @param target {@code entry/N}, {@code task/ID} or {@code person/ID}, as a clearance names it
 * @param digest of what goes, as a clearance names it
 * @param clearance the id of the clearance that was spent, would be, or waits
 * @param problem why the caller cannot erase it now
 * @param entry the index of the entry that records it, once it is done
 */
public record Erasure(
    String target,
    String digest,
    List<String> goes,
    List<String> stays,
    @Nullable String clearance,
    @Nullable Problem problem,
    @Nullable Long entry) {
  /** The code of the problem that a request for a clearance lifts. */
  public static final String CLEARANCE_NEEDED = "clearance-needed";

  /** A refusal. */
  public record Problem(String code, String reason, String remedy) {}
}
