package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A team's or a bot's caps. One that is null was not set. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Budget(
    @Nullable Cap perRun, @Nullable Cap perTask, @Nullable Cap perDay, @Nullable Cap perMonth) {
  public static final Budget NONE = new Budget(null, null, null, null);

  /** Whether any cap is in money, so that every model needs a price. */
  public boolean capsCost() {
    return Stream.of(perRun, perTask, perDay, perMonth)
        .anyMatch(cap -> cap != null && cap.cost() != null);
  }
}
