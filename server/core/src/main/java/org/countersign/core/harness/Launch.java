package org.countersign.core.harness;

import java.util.List;
import java.util.Map;

/** What a sandbox runs for a bot. It holds no secret. */
public record Launch(
    List<String> command, Map<String, String> environment, boolean promptOnStandardInput) {
  public Launch {
    command = List.copyOf(command);
    environment = Map.copyOf(environment);
  }
}
