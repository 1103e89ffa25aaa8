package org.countersign.kubernetes;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuotaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.countersign.core.Refusal;
import org.countersign.core.serving.ClusterSettings;

/** Makes the namespaces in which runs take place, and brings them in line with the settings. */
final class Namespaces {
  private static final String NAME = "countersign";
  private static final String LEVEL = "pod-security.kubernetes.io/enforce";
  private static final String RBAC = "rbac.authorization.k8s.io";

  /** A new binding takes a moment to reach each API server. */
  private static final int MOST_TRIES = 50;

  private static final Duration PAUSE = Duration.ofMillis(100);

  private final KubernetesClient client;
  private final ClusterSettings cluster;

  Namespaces(KubernetesClient client, ClusterSettings cluster) {
    this.client = client;
    this.cluster = cluster;
  }

  List<String> all() {
    return client
        .namespaces()
        .withLabel(Blueprint.INSTALLATION, cluster.installation())
        .list()
        .getItems()
        .stream()
        .filter(namespace -> !namespace.isMarkedForDeletion())
        .map(namespace -> namespace.getMetadata().getName())
        .toList();
  }

  /** Safe to repeat, and to run on two servers at once. */
  void ensure(String namespace) {
    createIfAbsent(
        new NamespaceBuilder()
            .withNewMetadata()
            .withName(namespace)
            .addToLabels(Blueprint.INSTALLATION, cluster.installation())
            .addToLabels(LEVEL, "restricted")
            .endMetadata()
            .build());
    if (cluster.serviceAccount() != null && cluster.role() != null) {
      createIfAbsent(
          new RoleBindingBuilder()
              // It cannot be changed, and may be there from a release of another name.
              .withMetadata(
                  metadata(namespace, cluster.namespace() + "." + cluster.serviceAccount()))
              .withNewRoleRef(RBAC, "ClusterRole", cluster.role())
              .addNewSubject("", "ServiceAccount", cluster.serviceAccount(), cluster.namespace())
              .build());
    }
    // Also for a pod whose own policy is already gone.
    put(
        new NetworkPolicyBuilder()
            .withMetadata(metadata(namespace, "deny-all"))
            .withNewSpec()
            .withNewPodSelector()
            .endPodSelector()
            .withPolicyTypes("Ingress", "Egress")
            .endSpec()
            .build());
    Map<String, Quantity> quota = new TreeMap<>();
    cluster.quota().forEach((resource, amount) -> quota.put(resource, new Quantity(amount)));
    put(
        new ResourceQuotaBuilder()
            .withMetadata(metadata(namespace, NAME))
            .withNewSpec()
            .withHard(quota)
            .endSpec()
            .build());
    cluster.pullSecrets().forEach(name -> put(copyOf(name, namespace)));
  }

  private Secret copyOf(String name, String namespace) {
    Secret original = client.secrets().inNamespace(cluster.namespace()).withName(name).get();
    if (original == null) {
      throw Refusal.unavailable(
          "pull-secret-missing",
          "The pull secret %s is not in the namespace %s.".formatted(name, cluster.namespace()),
          "Have the operator create it, then retry.");
    }
    return new SecretBuilder()
        .withMetadata(metadata(namespace, name))
        .withType(original.getType())
        .withData(original.getData())
        .build();
  }

  private ObjectMeta metadata(String namespace, String name) {
    return new ObjectMetaBuilder()
        .withNamespace(namespace)
        .withName(name)
        .addToLabels(Blueprint.INSTALLATION, cluster.installation())
        .build();
  }

  private void put(HasMetadata wanted) {
    for (int tries = 1; ; tries++) {
      try {
        if (!createIfAbsent(wanted)) {
          client.resource(wanted).update();
        }
        return;
      } catch (KubernetesClientException e) {
        if (tries == MOST_TRIES
            || (e.getCode() != HTTP_FORBIDDEN && e.getCode() != HTTP_CONFLICT)) {
          throw e;
        }
        LockSupport.parkNanos(PAUSE.toNanos());
      }
    }
  }

  private boolean createIfAbsent(HasMetadata wanted) {
    try {
      client.resource(wanted).create();
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() == HTTP_CONFLICT) {
        return false;
      }
      throw e;
    }
  }
}
