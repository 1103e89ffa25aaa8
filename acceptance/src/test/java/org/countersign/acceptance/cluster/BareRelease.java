package org.countersign.acceptance.cluster;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;

/**
 * The chart with no replica and no migration: its roles and policies, in a restricted namespace.
 */
final class BareRelease implements AutoCloseable {
  /** Of the release, its namespace and the installation. */
  final String name = "bare-" + UUID.randomUUID().toString().substring(0, 6);

  BareRelease() {
    Installation.require(System.getenv("CLUSTER_NODE_IP") != null, "A cluster");
    kubectl("create", "namespace", name).exits(0);
    kubectl("label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted").exits(0);
    helm(
            "install",
            "--no-hooks",
            "--set=server.replicas=0,gateway.replicas=0,runs.pullSecrets={named}")
        .exits(0);
    // A role and a policy each take a moment to count.
    Installation.await(
        "the admission policy",
        () ->
            asServer("create", "configmap", "other", "--namespace=" + name, "--dry-run=server")
                .err()
                .contains("Countersign writes"));
  }

  Ran helm(String verb, String... more) {
    return run(
        List.of(
            "helm",
            verb,
            name,
            "helm/countersign",
            "--namespace=" + name,
            "--values=helm/countersign/ci/minimal-values.yaml"),
        more);
  }

  Ran kubectl(String... arguments) {
    return run(List.of("kubectl"), arguments);
  }

  Ran asServer(String... arguments) {
    return run(List.of("kubectl", "--as=" + account()), arguments);
  }

  Config serversConfig() {
    return new ConfigBuilder().withImpersonateUsername(account()).build();
  }

  /** A name that a namespace for runs may have. */
  String nameForRuns() {
    return name + "-" + UUID.randomUUID().toString().replace("-", "");
  }

  Map<String, String> labelsForRuns() {
    return Map.of(
        "countersign/installation", name, "pod-security.kubernetes.io/enforce", "restricted");
  }

  @Override
  public void close() {
    run(List.of("helm", "uninstall", name, "--namespace=" + name, "--no-hooks"));
    kubectl("delete", "namespace", "--wait=false", "--selector=countersign/installation=" + name);
    kubectl("delete", "namespace", "--wait=false", name);
  }

  private String account() {
    return "system:serviceaccount:%1$s:%1$s-server".formatted(name);
  }

  private static Ran run(List<String> start, String... more) {
    return Ran.program(
        Installation.CHECKOUT, Map.of(), Stream.concat(start.stream(), Stream.of(more)).toList());
  }
}
