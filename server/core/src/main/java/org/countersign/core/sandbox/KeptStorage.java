package org.countersign.core.sandbox;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A folder that outlives a run.
 *
 * @param shared its name among the bots of one task, or null for the bot's own
 * @param size the most that is kept, in bytes
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record KeptStorage(@Nullable String shared, long size) {
  /** Where it is inside a sandbox. */
  public static final String PATH = "/countersign/storage";

  public static final long DEFAULT_SIZE = 1L << 30;
}
