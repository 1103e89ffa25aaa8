package org.countersign.kubernetes;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Sha256;
import org.countersign.core.serving.ClusterSettings;
import org.countersign.sidecar.Greeting;

/** Applies blueprints, watches the pods that this server answers for, and collects orphans. */
final class Reconciler implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Reconciler.class.getName());

  /** So that a changed quota or pull secret reaches a namespace without a restart. */
  private static final Duration ENSURED_FOR = Duration.ofMinutes(5);

  private final SecureRandom random = new SecureRandom();
  private final KubernetesClient client;
  private final ClusterSettings cluster;
  private final Berths berths;
  private final Clock clock;
  private final Namespaces namespaces;
  private final Map<String, RunPod> held = new ConcurrentHashMap<>();
  private final Map<String, Instant> ensured = new ConcurrentHashMap<>();
  private final Map<String, SharedIndexInformer<Pod>> informers = new ConcurrentHashMap<>();

  Reconciler(KubernetesClient client, ClusterSettings cluster, Berths berths, Clock clock) {
    this.client = client;
    this.cluster = cluster;
    this.berths = berths;
    this.clock = clock;
    namespaces = new Namespaces(client, cluster);
  }

  Optional<RunPod> find(String tokenHash) {
    return Optional.ofNullable(held.get(tokenHash));
  }

  /** If it throws, nothing is left of the pod. */
  RunPod create(Shape shape, InetSocketAddress gateway) {
    byte[] secret = new byte[Greeting.TOKEN_LENGTH / 2];
    random.nextBytes(secret);
    String token = HexFormat.of().formatHex(secret);
    Berth berth = new Berth(Sha256.hex(token), shape.namespace());
    Blueprint blueprint = new Blueprint(cluster, shape, berth, gateway);
    prepare(shape.namespace());
    berths.open(berth);
    RunPod pod = hold(berth);
    try {
      // The policy comes first, so that no pod ever exists without it.
      ensure(blueprint.policy());
      ensure(blueprint.secret(token));
      ensure(blueprint.pod())
          .ifPresent(made -> {
            // The informer may know better by now, but not of a container that was added.
            if (Faults.of(made, cluster.toleratedContainers()).isPresent()) {
              pod.seen(made);
            }
          });
      return pod;
    } catch (RuntimeException e) {
      // The namespace may have been deleted.
      if (e instanceof KubernetesClientException refused && !Faults.isQuota(refused)) {
        ensured.remove(shape.namespace());
      }
      remove(pod);
      throw e;
    }
  }

  RunPod adopt(Berth berth) {
    watch(berth.namespace());
    RunPod pod = hold(berth);
    try {
      Optional.ofNullable(client.pods().inNamespace(berth.namespace()).withName(berth.name()).get())
          .ifPresentOrElse(pod::seen, pod::gone);
      return pod;
    } catch (RuntimeException e) {
      leave(pod);
      throw e;
    }
  }

  /** Stops answering for the pod, and leaves it be. */
  void leave(RunPod pod) {
    held.remove(pod.berth().tokenHash(), pod);
    pod.close();
  }

  /** What this fails to delete is collected later. */
  void remove(RunPod pod) {
    leave(pod);
    try {
      if (berths.close(pod.berth())) {
        delete(pod.berth().namespace(), pod.berth().name());
      }
    } catch (RuntimeException e) {
      LOG.log(
          System.Logger.Level.WARNING,
          "The pod " + pod.berth().name() + " is left to be collected.",
          e);
    }
  }

  /** Tells the other servers that this one's pods are no orphans. */
  Set<Berth> renew() {
    return berths.renew(held.values().stream().map(RunPod::berth).collect(Collectors.toSet()));
  }

  /** Deletes what belongs to no berth. */
  void collectOrphans() {
    // Listed before the berths are read, since a berth is opened before its objects are made.
    Map<String, Set<String>> present = new HashMap<>();
    for (String namespace : namespaces.all()) {
      try {
        present.put(namespace, namesIn(namespace));
      } catch (KubernetesClientException e) {
        LOG.log(
            System.Logger.Level.WARNING,
            "Cannot look for orphans in " + namespace + ": " + e.getMessage());
      }
    }
    Set<String> wanted = renew().stream().map(Berth::name).collect(Collectors.toSet());
    present.forEach((namespace, names) ->
        names.stream()
            .filter(name -> !wanted.contains(name))
            .forEach(name -> delete(namespace, name)));
  }

  /** The policy is made first and deleted last, so it stands for the Secret too. */
  private Set<String> namesIn(String namespace) {
    return Stream.<HasMetadata>concat(
            client
                .network()
                .networkPolicies()
                .inNamespace(namespace)
                .withLabel(Blueprint.POD)
                .list()
                .getItems()
                .stream(),
            client.pods().inNamespace(namespace).withLabel(Blueprint.POD).list().getItems().stream()
                .filter(pod -> !pod.isMarkedForDeletion()))
        .map(object -> object.getMetadata().getName())
        .collect(Collectors.toSet());
  }

  private void delete(String namespace, String name) {
    client.pods().inNamespace(namespace).withName(name).withGracePeriod(1).delete();
    client.secrets().inNamespace(namespace).withName(name).delete();
    client.network().networkPolicies().inNamespace(namespace).withName(name).delete();
  }

  /** Empty if the client has repeated a request that had gone through. */
  private <T extends HasMetadata> Optional<T> ensure(T wanted) {
    try {
      return Optional.of(client.resource(wanted).create());
    } catch (KubernetesClientException e) {
      if (e.getCode() == HTTP_CONFLICT && "AlreadyExists".equals(e.getStatus().getReason())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private RunPod hold(Berth berth) {
    RunPod pod = new RunPod(berth, cluster.toleratedContainers());
    Optional.ofNullable(held.put(berth.tokenHash(), pod)).ifPresent(RunPod::close);
    return pod;
  }

  private void prepare(String namespace) {
    Instant now = clock.instant();
    ensured.compute(
        namespace,
        (_, last) -> {
          if (last != null && now.isBefore(last.plus(ENSURED_FOR))) {
            return last;
          }
          namespaces.ensure(namespace);
          return now;
        });
    watch(namespace);
  }

  /** One informer for each namespace, as the server may not read the cluster's other pods. */
  private void watch(String namespace) {
    informers.compute(
        namespace,
        (_, old) ->
            old != null && old.isRunning()
                ? old
                : client.pods().inNamespace(namespace).withLabel(Blueprint.POD).inform(new News()));
  }

  private final class News implements ResourceEventHandler<Pod> {
    @Override
    public void onAdd(Pod pod) {
      ours(pod).forEach(run -> run.seen(pod));
    }

    @Override
    public void onUpdate(Pod before, Pod pod) {
      onAdd(pod);
    }

    @Override
    public void onDelete(Pod pod, boolean unknown) {
      onAdd(pod);
      ours(pod).forEach(RunPod::gone);
    }

    private Stream<RunPod> ours(Pod pod) {
      return held.values().stream()
          .filter(run -> run.berth().name().equals(pod.getMetadata().getName()));
    }
  }

  @Override
  public void close() {
    informers.values().forEach(SharedIndexInformer::stop);
    List.copyOf(held.values()).forEach(this::leave);
  }
}
