package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The limits on one run of a bot, with sizes in bytes. One that is null was set by nobody. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record BotLimits(
    @Nullable Duration time,
    @Nullable Long memory,
    @Nullable Integer processes,
    @Nullable Long result,
    @Nullable Integer turns,
    @Nullable Long upload) {
  public static final BotLimits NONE = new BotLimits(null, null, null, null, null, null);
}
