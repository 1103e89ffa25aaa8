package org.countersign.kubernetes;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.serving.ClusterSettings;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.sidecar.Greeting;
import org.countersign.sidecar.Link;

/** Runs each command in a pod of its own. */
public final class KubernetesRunner implements Runner {
  /** Where a server takes the links of its pods from the gateway. */
  public static final int LINK_PORT = 7090;

  private static final System.Logger LOG = System.getLogger(KubernetesRunner.class.getName());
  private static final Duration RENEWAL = Duration.ofSeconds(10);
  private static final Duration COLLECTION = Duration.ofMinutes(1);
  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final long LONGEST_PAUSE_MILLIS = 8000;

  private final RunnerSettings settings;
  private final ClusterSettings cluster;
  private final Berths berths;
  private final Patience patience;
  private final Clock clock;
  private final Reconciler reconciler;
  private final WarmPool pool;
  private final Listener links;
  private final ScheduledExecutorService chores =
      Executors.newScheduledThreadPool(
          2, Thread.ofPlatform().daemon().name("pod-chores").factory());

  /** {@code own} is where the gateway reaches this server. */
  public KubernetesRunner(
      KubernetesClient client,
      RunnerSettings settings,
      Berths berths,
      InetSocketAddress own,
      Patience patience,
      Clock clock) {
    this.settings = settings;
    this.cluster = Objects.requireNonNull(settings.cluster());
    this.berths = berths;
    this.patience = patience;
    this.clock = clock;
    reconciler = new Reconciler(client, cluster, berths, clock);
    pool = new WarmPool(reconciler, cluster.warmPods(), clock);
    links = new Listener(own, this::dock);
    every(RENEWAL, reconciler::renew);
    every(RENEWAL, pool::weed);
    every(COLLECTION, reconciler::collectOrphans);
  }

  /** With the rights of the pod that this runs in. */
  public static KubernetesRunner inCluster(
      RunnerSettings settings, Berths berths, InetAddress own, Clock clock) {
    return new KubernetesRunner(
        new KubernetesClientBuilder().build(),
        settings,
        berths,
        new InetSocketAddress(own, LINK_PORT),
        Patience.USUAL,
        clock);
  }

  @Override
  public String name() {
    return "kubernetes";
  }

  @Override
  public String image() {
    return settings.image();
  }

  @Override
  public boolean usesImages() {
    return true;
  }

  @Override
  public List<String> unheldLimits(Limits limits) {
    return List.of();
  }

  /** An interrupt gives up a start that is still waiting. */
  @Override
  public Sandbox start(SandboxSpec spec, Output output) {
    Shape shape = Shape.of(spec, settings, cluster);
    InetAddress address = gatewayAddress();
    InetSocketAddress gateway = new InetSocketAddress(address, cluster.gatewayPort());
    Vigil vigil = new Vigil(patience, output, clock, pool::empty);
    RunPod pod =
        pool.take(shape)
            .orElseGet(
                () -> insist(shape.namespace(), vigil, () -> reconciler.create(shape, gateway)));
    try {
      berths.assign(pod.berth(), spec.placement().organisation(), spec.run());
    } catch (RuntimeException e) {
      chores.execute(() -> reconciler.remove(pod));
      throw e;
    }
    PodSandbox sandbox = new PodSandbox(spec, pod, reconciler, output, vigil, patience, clock);
    var _ =
        sandbox.begin(
            new Handover(
                spec, new InetSocketAddress(address, cluster.canaryPort()), patience.policy()));
    if (cluster.warmPods() > 0) {
      chores.execute(() -> pool.fill(shape, gateway));
    }
    return sandbox;
  }

  @Override
  public Optional<Sandbox> adopt(SandboxSpec spec, Output output) {
    Optional<Berth> berth = berths.of(spec.run());
    if (berth.isEmpty()) {
      return Optional.empty();
    }
    Vigil vigil = new Vigil(patience, output, clock, () -> {});
    RunPod pod = insist(berth.get().namespace(), vigil, () -> reconciler.adopt(berth.get()));
    try {
      if (!pod.awaitContainer(patience.silence())) {
        reconciler.remove(pod);
        return Optional.empty();
      }
    } catch (InterruptedException e) {
      reconciler.leave(pod);
      Thread.currentThread().interrupt();
      throw PodSandbox.stoppedEarly();
    }
    PodSandbox sandbox = new PodSandbox(spec, pod, reconciler, output, vigil, patience, clock);
    return sandbox.begin(null) ? Optional.of(sandbox) : Optional.empty();
  }

  /** Deletes the pods that no server answers for. It is also done once a minute. */
  public void collectOrphans() {
    reconciler.collectOrphans();
  }

  public int linkPort() {
    return links.port();
  }

  /** Asks the cluster again, ever more seldom, while its refusal may pass. */
  private static RunPod insist(String namespace, Vigil vigil, Supplier<RunPod> request) {
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        return request.get();
      } catch (KubernetesClientException e) {
        Fault fault = Faults.ofRequest(namespace, e);
        if (vigil.isOver(fault)) {
          throw fault.refusal();
        }
      }
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw PodSandbox.stoppedEarly();
      }
    }
  }

  private InetAddress gatewayAddress() {
    try {
      return InetAddress.getByName(cluster.gatewayHost());
    } catch (UnknownHostException e) {
      throw Refusal.unavailable(
          "gateway-unknown",
          "The cluster's DNS does not know the gateway, %s.".formatted(cluster.gatewayHost()),
          "Have the operator check the gateway's Service and the policies of its namespace.",
          e);
    }
  }

  private void dock(SocketChannel channel) throws IOException {
    Greeting greeting = Greeting.receive(channel);
    Optional<RunPod> pod = reconciler.find(Sha256.hex(greeting.token()));
    if (pod.isPresent()) {
      pod.get().linked(new Link(channel));
    } else {
      channel.close();
    }
  }

  private void every(Duration interval, Runnable chore) {
    var _ =
        chores.scheduleWithFixedDelay(
            () -> {
              try {
                chore.run();
              } catch (RuntimeException e) {
                LOG.log(System.Logger.Level.WARNING, "The pods could not be looked after: " + e);
              }
            },
            RENEWAL.toMillis(),
            interval.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /** Pods with a run are left for another server. */
  @Override
  public void close() {
    chores.shutdownNow();
    links.close();
    pool.empty();
    reconciler.close();
  }
}
