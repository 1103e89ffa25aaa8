package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** The limits on a repository's setup and gate, with sizes in bytes. Null leaves the default. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record GateLimits(
    @Nullable Long memory, @Nullable Integer processes, @Nullable Long output) {
  public static final GateLimits NONE = new GateLimits(null, null, null);
}
