package org.countersign.core.connector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A team's connector, as its policy has it.
 *
 * @param url none for one that runs in the sandbox
 * @param reads the tools of which a person has said that they only read
 * @param bots those that have any of its tools
 */
public record ConnectorView(
    String name,
    @Nullable String url,
    List<String> command,
    List<String> reads,
    List<String> bots) {
  /** In the order of the team file. */
  public record ConnectorList(List<ConnectorView> connectors) {}

  /**
   * One of its tools. The connector wrote the definition, so that it is only its claim.
   *
   * @param digest none unless the connector lists it
   * @param definition all that the digest covers, as JSON with nothing in it unseen
   * @param bots those that may call it
   */
  public record ListedTool(
      String name,
      ToolState state,
      @Nullable String digest,
      String description,
      String definition,
      List<String> bots) {}

  /** Those that it lists, and then those that only the team file names. */
  public record ListedTools(List<ListedTool> tools) {}
}
