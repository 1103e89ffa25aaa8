package org.countersign.core.connector;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one run has of a connector.
 *
 * @param tools empty for all of them
 * @param pins by tool, the digest of a definition that only reads
 * @param reads in the sandbox, the tools that only read
 * @param mayAct whether it has tools that do more than read
 */
public record GivenConnector(
    String name,
    boolean inSandbox,
    List<String> tools,
    Map<String, String> pins,
    List<String> reads,
    boolean mayAct) {
  public GivenConnector {
    tools = List.copyOf(tools);
    pins = Collections.unmodifiableMap(new TreeMap<>(pins));
    reads = List.copyOf(reads);
  }

  public boolean gives(String tool, ToolState state) {
    return (tools.isEmpty() || tools.contains(tool)) && (mayAct || state == ToolState.READS);
  }

  /** Its name, and its tools unless it has all. */
  public String spelt() {
    return tools.isEmpty() ? name : "%s (%s)".formatted(name, String.join(", ", tools));
  }
}
