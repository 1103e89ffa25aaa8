package org.countersign.acceptance.cluster;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;

/** The cluster that the tests run in: see {@code acceptance/cluster/bin/java}. */
public final class Cluster {
  /** At which pods reach this process. */
  static final String OWN_ADDRESS = System.getenv("CLUSTER_NODE_IP");

  static final String REGISTRY =
      System.getenv().getOrDefault("COUNTERSIGN_TEST_REGISTRY", "localhost");
  static final KubernetesClient CLIENT = new KubernetesClientBuilder().build();

  private Cluster() {}

  static String image(String name) {
    return REGISTRY + "/countersign/" + name + ":0.1.0";
  }

  static Ran run(String... command) {
    return Ran.program(Installation.CHECKOUT, Map.of(), List.of(command));
  }

  /** A name that no earlier run of the tests has used. */
  static String fresh(String prefix) {
    return prefix + "-" + UUID.randomUUID().toString().substring(0, 6);
  }

  static void createNamespace(String name) {
    run("kubectl", "create", "namespace", name).exits(0);
    run("kubectl", "label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted")
        .exits(0);
    Installation.await(
        "the account of " + name,
        () -> CLIENT.serviceAccounts().inNamespace(name).withName("default").get() != null);
  }

  /** Deletes an installation's namespaces for runs, and its own. Does not wait. */
  static void deleteNamespaces(String installation) {
    run(
        "kubectl",
        "delete",
        "namespace",
        "--wait=false",
        "-l",
        "countersign/installation=" + installation);
    run("kubectl", "delete", "namespace", "--wait=false", installation);
  }

  static List<String> runNamespaces(String installation) {
    return CLIENT
        .namespaces()
        .withLabel("countersign/installation", installation)
        .list()
        .getItems()
        .stream()
        .map(namespace -> namespace.getMetadata().getName())
        .toList();
  }

  /** Adds a policy that lets the namespace's pods do anything. */
  static NetworkPolicy allowAll(String namespace) {
    return CLIENT
        .resource(
            new NetworkPolicyBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName("allow-all")
                .endMetadata()
                .withNewSpec()
                .withNewPodSelector()
                .endPodSelector()
                .withPolicyTypes("Ingress", "Egress")
                .addNewIngress()
                .endIngress()
                .addNewEgress()
                .endEgress()
                .endSpec()
                .build())
        .create();
  }

  /** The pods of an installation's runs that are not being deleted. */
  static List<Pod> runPods(String installation) {
    return CLIENT
        .pods()
        .inAnyNamespace()
        .withLabel("countersign/installation", installation)
        .withLabel("countersign/pod")
        .list()
        .getItems()
        .stream()
        .filter(pod -> !pod.isMarkedForDeletion())
        .toList();
  }

  /** A restricted pod of the bot image, with no sidecar and no policy. */
  static Pod plainPod(String namespace, String name, String... command) {
    return new PodBuilder()
        .withNewMetadata()
        .withNamespace(namespace)
        .withName(name)
        .addToLabels("app", name)
        .endMetadata()
        .withNewSpec()
        .withRestartPolicy("Never")
        .withTerminationGracePeriodSeconds(0L)
        .withNewSecurityContext()
        .withRunAsNonRoot(true)
        .withNewSeccompProfile()
        .withType("RuntimeDefault")
        .endSeccompProfile()
        .endSecurityContext()
        .addNewContainer()
        .withName("main")
        .withImage(image("bot"))
        .withCommand(command)
        .withNewSecurityContext()
        .withAllowPrivilegeEscalation(false)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .endSecurityContext()
        .endContainer()
        .endSpec()
        .build();
  }

  /** Makes the pod, and returns it once it runs. */
  static Pod started(Pod pod) {
    return CLIENT.resource(CLIENT.resource(pod).create()).waitUntilReady(3, TimeUnit.MINUTES);
  }

  static Ran exec(Pod pod, String container, String script) {
    return run(
        "kubectl",
        "exec",
        "-n",
        pod.getMetadata().getNamespace(),
        pod.getMetadata().getName(),
        "-c",
        container,
        "--",
        "sh",
        "-c",
        script);
  }
}
