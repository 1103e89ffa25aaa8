package org.countersign.core.serving;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How runs become pods. The Helm chart writes these.
 *
 * @param installation starts the name of each namespace for runs, and labels what is made there
 * @param namespace the server's and the gateway's own
 * @param gateway the gateway's Service, as {@code host:port}
 * @param gatewayLabels select the gateway's pods
 * @param canaryPort on which the gateway also listens, and which no run may reach
 * @param serviceAccount the server's, which gets {@code role} in each namespace that it makes
 * @param user for both containers. Without one, the cluster or the images choose.
 * @param requests what a bot's container asks of a node, by resource
 * @param tolerations the keys of taints
 * @param warmPods for each shape of run that was seen lately, on each server
 * @param toleratedContainers those that the cluster may add to a run's pod
 */
public record ClusterSettings(
    String installation,
    String namespace,
    boolean namespacePerTeam,
    String sidecarImage,
    String gateway,
    Map<String, String> gatewayLabels,
    int canaryPort,
    @Nullable String serviceAccount,
    @Nullable String role,
    @Nullable String runtimeClass,
    @Nullable Long user,
    Map<String, String> nodeSelector,
    List<String> tolerations,
    List<String> pullSecrets,
    Map<String, String> requests,
    Map<String, String> quota,
    int warmPods,
    List<String> toleratedContainers) {
  public String gatewayHost() {
    return gateway.substring(0, gateway.lastIndexOf(':'));
  }

  public int gatewayPort() {
    return Integer.parseInt(gateway.substring(gateway.lastIndexOf(':') + 1));
  }
}
