package org.countersign.gateway;

import java.util.List;
import java.util.Map;
import org.countersign.core.egress.EgressRules;
import org.jspecify.annotations.Nullable;

/**
 * All that one run may reach. A run without a model, such as a gate's, has no key behind it.
 *
 * @param upload the most bytes that it may send to all its hosts together
 * @param tools what it finds at {@code /mcp/NAME}, by that name
 * @param connectors the remote ones, which it finds there too
 */
public record RunAccess(
    EgressRules hosts,
    @Nullable ModelAccess model,
    @Nullable Long upload,
    Map<String, ToolServer> tools,
    List<ConnectorAccess.OfRun> connectors) {
  public RunAccess {
    tools = Map.copyOf(tools);
    connectors = List.copyOf(connectors);
  }

  public RunAccess(EgressRules hosts, @Nullable ModelAccess model, @Nullable Long upload) {
    this(hosts, model, upload, Map.of(), List.of());
  }

  public RunAccess(EgressRules hosts, @Nullable ModelAccess model) {
    this(hosts, model, null);
  }

  public RunAccess withTools(Map<String, ToolServer> servers) {
    return new RunAccess(hosts, model, upload, servers, connectors);
  }

  public RunAccess withConnectors(List<ConnectorAccess.OfRun> remote) {
    return new RunAccess(hosts, model, upload, tools, remote);
  }
}
