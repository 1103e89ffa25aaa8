package org.countersign.kubernetes;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.countersign.core.serving.ClusterSettings;
import org.countersign.sidecar.PodLayout;
import org.jspecify.annotations.Nullable;

/**
 * A run's pod, its network policy and the Secret with its token. It has no client and no clock.
 *
 * @param gateway by address, since the pod has no DNS
 */
record Blueprint(ClusterSettings cluster, Shape shape, Berth berth, InetSocketAddress gateway) {
  static final String INSTALLATION = "countersign/installation";
  static final String POD = "countersign/pod";
  static final String BOT = "bot";
  static final String SIDECAR = "sidecar";

  /** Beyond the run's own time: for the start, a wait in the warm pool and one for a server. */
  private static final Duration SLACK = Duration.ofHours(1);

  private static final long GRACE_SECONDS = 30;
  private static final long MIB = 1L << 20;
  private static final long GIB = 1L << 30;
  private static final List<String> IN_MEMORY = List.of("/tmp", "/var/tmp");

  Secret secret(String token) {
    return new SecretBuilder()
        .withMetadata(metadata())
        .withImmutable(true)
        .addToStringData(PodLayout.TOKEN, token)
        .build();
  }

  /** Nothing in, and nothing out but to one port of the gateway's pods. */
  NetworkPolicy policy() {
    return new NetworkPolicyBuilder()
        .withMetadata(metadata())
        .withNewSpec()
        .withNewPodSelector()
        .addToMatchLabels(POD, berth.name())
        .endPodSelector()
        .withPolicyTypes("Ingress", "Egress")
        .addNewEgress()
        .addNewTo()
        .withNewNamespaceSelector()
        .addToMatchLabels("kubernetes.io/metadata.name", cluster.namespace())
        .endNamespaceSelector()
        .withNewPodSelector()
        .withMatchLabels(cluster.gatewayLabels())
        .endPodSelector()
        .endTo()
        .addNewPort()
        .withProtocol("TCP")
        .withPort(new IntOrString(gateway.getPort()))
        .endPort()
        .endEgress()
        .endSpec()
        .build();
  }

  Pod pod() {
    return new PodBuilder()
        .withNewMetadataLike(metadata())
        // A mesh would carry the bot's traffic past the policy.
        .addToLabels("sidecar.istio.io/inject", "false")
        .addToLabels("istio.io/dataplane-mode", "none")
        .addToAnnotations("linkerd.io/inject", "disabled")
        .addToAnnotations("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")
        .endMetadata()
        .withNewSpec()
        .withRestartPolicy("Never")
        .withActiveDeadlineSeconds(
            Math.min(Integer.MAX_VALUE, shape.time().plus(SLACK).toSeconds()))
        .withTerminationGracePeriodSeconds(GRACE_SECONDS)
        .withAutomountServiceAccountToken(false)
        .withEnableServiceLinks(false)
        .withHostname("sandbox")
        .withDnsPolicy("None")
        .withNewDnsConfig()
        .withNameservers("127.0.0.1")
        .endDnsConfig()
        .withRuntimeClassName(cluster.runtimeClass())
        .withNodeSelector(cluster.nodeSelector())
        .withTolerations(
            cluster.tolerations().stream()
                .map(key -> new TolerationBuilder().withKey(key).withOperator("Exists").build())
                .toList())
        .withImagePullSecrets(
            cluster.pullSecrets().stream().map(LocalObjectReference::new).toList())
        .withNewSecurityContext()
        .withRunAsNonRoot(true)
        .withRunAsUser(cluster.user())
        .withNewSeccompProfile()
        .withType("RuntimeDefault")
        .endSeccompProfile()
        .endSecurityContext()
        .withInitContainers(sidecar())
        .withContainers(bot())
        .withVolumes(volumes())
        .endSpec()
        .build();
  }

  private Container sidecar() {
    List<VolumeMount> mounts = new ArrayList<>();
    mounts.add(mount("token", PodLayout.TOKEN_FOLDER, false));
    mounts.add(mount("shared", PodLayout.SHARED, true));
    mounts.add(mount("files", PodLayout.FILES, true));
    return container(SIDECAR, cluster.sidecarImage(), mounts)
        .withRestartPolicy("Always")
        .withArgs(gateway.getAddress().getHostAddress(), Integer.toString(gateway.getPort()))
        .withNewLifecycle()
        .withNewPostStart()
        .withNewExec()
        .withCommand(PodLayout.PREPARE, Integer.toString(shape.folders().size()))
        .endExec()
        .endPostStart()
        .endLifecycle()
        .withNewResources()
        .withRequests(resources(new Quantity("10m"), 48 * MIB, 16 * MIB))
        .withLimits(resources(new Quantity("1"), 256 * MIB, GIB))
        .endResources()
        .build();
  }

  private Container bot() {
    List<VolumeMount> mounts = new ArrayList<>();
    mounts.add(mount("shared", PodLayout.SHARED, false));
    for (String file : List.of("passwd", "group")) {
      mounts.add(mount("shared", "/etc/" + file, false).edit().withSubPath(file).build());
    }
    for (int i = 0; i < IN_MEMORY.size(); i++) {
      mounts.add(mount("memory-" + i, IN_MEMORY.get(i), true));
    }
    for (int i = 0; i < shape.folders().size(); i++) {
      Shape.Folder folder = shape.folders().get(i);
      // A volume itself belongs to root, and git and ssh distrust a folder that is not their
      // user's.
      mounts.add(
          mount("files", folder.target(), folder.writable())
              .edit()
              .withSubPath(Integer.toString(i))
              .build());
    }
    Map<String, Quantity> limits =
        resources(new Quantity(shape.cpus().toPlainString()), shape.memory(), disk(shape.disk()));
    Map<String, Quantity> requests = resources(new Quantity("100m"), 256 * MIB, 256 * MIB);
    cluster.requests().forEach((name, amount) -> requests.put(name, new Quantity(amount)));
    // The API refuses a request above its limit.
    limits.forEach(
        (name, most) -> requests.merge(name, most, BinaryOperator.minBy(Quantity::compareTo)));
    return container(BOT, shape.image(), mounts)
        .withCommand(PodLayout.INIT, "tcp:" + PodLayout.INIT_PORT)
        .withNewResources()
        .withRequests(requests)
        .withLimits(limits)
        .endResources()
        .build();
  }

  /**
   * The sidecar ends a run that writes more than its limit. This is for the node, and has room for
   * the files that the run starts with.
   */
  static long disk(long limit) {
    return Math.min(limit, 1024 * GIB) * 2 + GIB;
  }

  private List<Volume> volumes() {
    List<Volume> volumes = new ArrayList<>();
    volumes.add(
        new VolumeBuilder()
            .withName("token")
            .withNewSecret()
            .withSecretName(berth.name())
            .endSecret()
            .build());
    volumes.add(folder("shared", null, 64 * MIB));
    volumes.add(folder("files", null, disk(shape.disk())));
    for (int i = 0; i < IN_MEMORY.size(); i++) {
      volumes.add(folder("memory-" + i, "Memory", Math.max(1, shape.memory() / 2)));
    }
    return volumes;
  }

  private ObjectMeta metadata() {
    return new ObjectMetaBuilder()
        .withName(berth.name())
        .withNamespace(berth.namespace())
        .addToLabels(INSTALLATION, cluster.installation())
        .addToLabels(POD, berth.name())
        .build();
  }

  private static ContainerBuilder container(String name, String image, List<VolumeMount> mounts) {
    return new ContainerBuilder()
        .withName(name)
        .withImage(image)
        .withImagePullPolicy("IfNotPresent")
        .withVolumeMounts(mounts)
        .withNewSecurityContext()
        .withAllowPrivilegeEscalation(false)
        .withReadOnlyRootFilesystem(true)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .endSecurityContext();
  }

  private static Map<String, Quantity> resources(Quantity cpu, long memory, long disk) {
    return new TreeMap<>(
        Map.of("cpu", cpu, "memory", bytes(memory), "ephemeral-storage", bytes(disk)));
  }

  private static Volume folder(String name, @Nullable String medium, long size) {
    return new VolumeBuilder()
        .withName(name)
        .withNewEmptyDir()
        .withMedium(medium)
        .withSizeLimit(bytes(size))
        .endEmptyDir()
        .build();
  }

  private static VolumeMount mount(String volume, String path, boolean writable) {
    return new VolumeMountBuilder()
        .withName(volume)
        .withMountPath(path)
        .withReadOnly(!writable)
        .build();
  }

  private static Quantity bytes(long count) {
    return new Quantity(count % MIB == 0 ? count / MIB + "Mi" : Long.toString(count));
  }
}
