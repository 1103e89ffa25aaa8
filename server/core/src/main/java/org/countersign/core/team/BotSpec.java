package org.countersign.core.team;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bot of the team file.
 *
 * @param toolchain read-only folders, beside those of the repository
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record BotSpec(
    String name,
    Role role,
    Harness harness,
    @Nullable String provider,
    @Nullable String model,
    @Nullable Tier tier,
    List<String> command,
    List<String> network,
    List<String> toolchain,
    BotLimits limits) {
  public BotSpec {
    command = List.copyOf(command);
    network = List.copyOf(network);
    toolchain = List.copyOf(toolchain);
  }
}
