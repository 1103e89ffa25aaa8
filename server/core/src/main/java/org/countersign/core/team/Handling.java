package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a bot's harness is driven.
 *
 * @param version of the CLI; null for the tested one
 * @param resume whether a worker's later rounds go on with its conversation
 * @param askAtTurnCap whether a worker that has used its turns asks a person for more
 * @param connectors each as NAME for all its tools, or as NAME.TOOL
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record Handling(
    @Nullable Fallback fallback,
    @Nullable Effort effort,
    @Nullable String version,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> arguments,
    boolean resume,
    boolean askAtTurnCap,
    boolean skills,
    boolean backgroundTasks,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> connectors) {
  public static final Handling DEFAULT =
      new Handling(null, null, null, List.of(), false, false, false, false, List.of());

  /** Where the bot goes in an outage. Without a model, it takes the provider's for its tier. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Fallback(String provider, Harness harness, @Nullable String model) {}

  public Handling {
    arguments = arguments == null ? List.of() : List.copyOf(arguments);
    connectors = connectors == null ? List.of() : List.copyOf(connectors);
  }

  /** A version and arguments belong to one CLI. */
  Handling onFallback(boolean sameHarness) {
    return new Handling(
        null,
        effort,
        sameHarness ? version : null,
        sameHarness ? arguments : List.of(),
        resume,
        askAtTurnCap,
        skills,
        backgroundTasks,
        connectors);
  }

  /** This, with each narrowing that {@code now} has made. */
  Handling narrowedAs(Handling now) {
    return new Handling(
        now.fallback == null ? null : fallback,
        effort,
        version,
        arguments,
        resume && now.resume,
        askAtTurnCap && now.askAtTurnCap,
        skills && now.skills,
        backgroundTasks && now.backgroundTasks,
        now.connectors.stream().allMatch(this::covers) ? now.connectors : connectors);
  }

  private boolean covers(String entry) {
    return connectors.contains(entry) || connectors.contains(entry.replaceFirst("\\..*", ""));
  }
}
