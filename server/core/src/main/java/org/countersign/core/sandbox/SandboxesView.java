package org.countersign.core.sandbox;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A team's ceilings, and what each bot gets under them before a task adds or takes away.
 *
 * @param organisation its ceiling, which is empty if it has none
 * @param team the same
 */
public record SandboxesView(Ceiling organisation, Ceiling team, List<Bot> bots) {
  /** A bot's sandbox, or why it would not be started. */
  public record Bot(String name, @Nullable Confinement sandbox, @Nullable String refusal) {}
}
