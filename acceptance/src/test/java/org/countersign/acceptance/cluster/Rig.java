package org.countersign.acceptance.cluster;

import io.fabric8.kubernetes.api.model.Pod;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.kubernetes.Berth;
import org.countersign.kubernetes.Berths;
import org.countersign.kubernetes.Entrance;
import org.countersign.kubernetes.KubernetesRunner;
import org.countersign.kubernetes.Patience;

/**
 * Runners in this process, on real pods. The berths are kept in memory, and the gateway's pod is a
 * relay to an {@link Entrance} in this process, with a canary of its own.
 */
final class Rig implements Entrance.Register {
  static final Patience SHORT =
      new Patience(
          Duration.ofSeconds(2),
          Duration.ofSeconds(2),
          Duration.ofSeconds(100),
          Duration.ofSeconds(10),
          Duration.ofSeconds(20));

  private static final String RELAY =
      """
      import asyncio, sys
      async def pump(reader, writer):
          while data := await reader.read(65536):
              writer.write(data)
              await writer.drain()
          writer.write_eof()
      async def relay(reader, writer):
          far_reader, far_writer = await asyncio.open_connection(sys.argv[1], sys.argv[2])
          try:
              await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))
          finally:
              writer.close(); far_writer.close()
      async def main():
          await asyncio.start_server(lambda _, writer: writer.close(), port=7081)
          await (await asyncio.start_server(relay, port=7080)).serve_forever()
      asyncio.run(main())
      """;

  private static Rig shared;

  final String name = Cluster.fresh("rig");
  final Pod gateway;

  /** Where each run's connections lead. */
  final Map<UUID, Path> doors = new ConcurrentHashMap<>();

  private final Map<String, Held> berths = new ConcurrentHashMap<>();

  private record Held(Berth berth, Server server, UUID run) {}

  private Rig() {
    Entrance entrance = new Entrance(InetAddress.ofLiteral(Cluster.OWN_ADDRESS), 0, 0, this);
    Cluster.createNamespace(name);
    gateway =
        Cluster.started(
            Cluster.plainPod(
                name,
                "gateway",
                "python3",
                "-c",
                RELAY,
                Cluster.OWN_ADDRESS,
                "" + entrance.port()));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Cluster.deleteNamespaces(name)));
  }

  static synchronized Rig shared() {
    if (shared == null) {
      shared = new Rig();
    }
    return shared;
  }

  /** A server, with these lines of {@code runner.conf} in the place of the usual ones. */
  Server server(String... lines) {
    Map<String, String> settings = new LinkedHashMap<>();
    Stream.concat(
            Stream.of(
                "runner=kubernetes",
                "image=" + Cluster.image("bot"),
                "sidecar_image=" + Cluster.image("sidecar"),
                "installation=" + name,
                "namespace=" + name,
                "gateway=" + gateway.getStatus().getPodIP() + ":7080",
                "gateway_label=app=gateway",
                "canary_port=7081",
                "request=cpu=10m"),
            Stream.of(lines))
        .forEach(line -> settings.put(line.split("=", 2)[0], line));
    return new Server(RunnerSettings.parse(String.join("\n", settings.values()), "runner.conf"));
  }

  Pod podOf(UUID run) {
    Berth berth = held(run).orElseThrow().berth();
    return Cluster.CLIENT.pods().inNamespace(berth.namespace()).withName(berth.name()).get();
  }

  String namespaceOf(Placement placement) {
    return name + "-" + placement.organisation().toString().replace("-", "");
  }

  /** As when a run is ended while no server is with it. */
  void forget(UUID run) {
    berths.values().removeIf(held -> run.equals(held.run()));
  }

  /** Frees a pod as soon as its ending is known, where a server would first record that. */
  private static Sandbox releasing(Sandbox pod) {
    return new Sandbox() {
      @Override
      public Ending await() {
        Ending ending = pod.await();
        // An interrupted thread cannot talk to the cluster.
        CompletableFuture.runAsync(pod::release, Thread::startVirtualThread).join();
        return ending;
      }

      @Override
      public void stop() {
        pod.stop();
      }

      @Override
      public void leave() {
        pod.leave();
      }

      @Override
      public Optional<String> imageDigest() {
        return pod.imageDigest();
      }
    };
  }

  private Optional<Held> held(UUID run) {
    return berths.values().stream().filter(held -> run.equals(held.run())).findFirst();
  }

  @Override
  public Optional<InetSocketAddress> serverOf(String tokenHash) {
    return Optional.ofNullable(berths.get(tokenHash))
        .map(held ->
            new InetSocketAddress(InetAddress.getLoopbackAddress(), held.server().pods.linkPort()));
  }

  @Override
  public Optional<Path> doorOf(String tokenHash) {
    return Optional.ofNullable(berths.get(tokenHash)).map(Held::run).map(doors::get);
  }

  /** One runner, and its view of the berths. */
  final class Server implements Berths, Runner, AutoCloseable {
    final KubernetesRunner pods;

    private Server(RunnerSettings settings) {
      pods =
          new KubernetesRunner(
              Cluster.CLIENT,
              settings,
              this,
              new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
              SHORT,
              Clock.systemUTC());
    }

    @Override
    public Sandbox start(SandboxSpec spec, Output output) {
      doors.put(spec.run(), spec.gatewaySocket());
      return releasing(pods.start(spec, output));
    }

    @Override
    public Optional<Sandbox> adopt(SandboxSpec spec, Output output) {
      held(spec.run())
          .ifPresent(held -> assign(held.berth(), spec.placement().organisation(), spec.run()));
      return pods.adopt(spec, output).map(Rig::releasing);
    }

    @Override
    public String name() {
      return pods.name();
    }

    @Override
    public String image() {
      return pods.image();
    }

    @Override
    public boolean usesImages() {
      return pods.usesImages();
    }

    @Override
    public List<String> unheldLimits(Limits limits) {
      return pods.unheldLimits(limits);
    }

    @Override
    public void open(Berth berth) {
      berths.put(berth.tokenHash(), new Held(berth, this, null));
    }

    @Override
    public void assign(Berth berth, UUID organisation, UUID run) {
      berths.put(berth.tokenHash(), new Held(berth, this, run));
    }

    @Override
    public Optional<Berth> of(UUID run) {
      return held(run).filter(held -> held.server() == this).map(Held::berth);
    }

    @Override
    public boolean close(Berth berth) {
      return berths.computeIfPresent(
              berth.tokenHash(), (_, held) -> held.server() == this ? null : held)
          == null;
    }

    @Override
    public Set<Berth> renew(Set<Berth> held) {
      return berths.values().stream().map(Held::berth).collect(Collectors.toSet());
    }

    @Override
    public void close() {
      pods.close();
    }
  }
}
