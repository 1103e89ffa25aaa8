package org.countersign.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.countersign.app.ledger.KeptCheckpoints;
import org.countersign.app.task.Services;
import org.countersign.core.Sha256;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.kubernetes.Berth;

/** Stands in for the cluster: a pod runs nothing, and a test speaks for it. Its berth is real. */
final class ScriptedPods implements Runner {
  private static final String SETTINGS =
      "runner=kubernetes\nimage=bot\nsidecar_image=s\ninstallation=i\nnamespace=n\ngateway=g:1\ngateway_label=a=b\ncanary_port=2";

  private final BlockingQueue<Pod> started = new LinkedBlockingQueue<>();
  private final Map<UUID, Pod> pods = new ConcurrentHashMap<>();
  private final Supplier<StoredBerths> berths;

  ScriptedPods(Supplier<StoredBerths> berths) {
    this.berths = berths;
  }

  static final class Pod {
    final Berth berth = new Berth(Sha256.hex(UUID.randomUUID().toString()), "runs");
    final CompletableFuture<Ending> ending = new CompletableFuture<>();
    final UUID run;

    /** As the server that now sees to it gave it. */
    volatile SandboxSpec spec;

    private final List<byte[]> writes = new ArrayList<>();
    private Output output;
    private int attachments;

    volatile boolean released;
    volatile Duration extraTime = Duration.ZERO;

    private Pod(SandboxSpec spec) {
      this.spec = spec;
      run = spec.run();
    }

    synchronized void print(String text) {
      writes.add(text.getBytes(UTF_8));
      output.write(Output.Stream.OUT, writes.getLast());
    }

    synchronized boolean isAdopted() {
      return attachments > 1;
    }

    void exit() {
      ending.complete(new Ending(Ending.Kind.EXITED, 0, "It exited."));
    }

    private synchronized Sandbox attach(SandboxSpec given, Output to) {
      spec = given;
      output = to;
      writes.forEach(bytes -> to.write(Output.Stream.OUT, bytes));
      attachments++;
      CompletableFuture<Ending> seen = ending.copy();
      return new Sandbox() {
        @Override
        public Ending await() {
          try {
            return seen.join();
          } catch (CompletionException e) {
            throw (RuntimeException) e.getCause();
          }
        }

        @Override
        public void stop() {
          ending.complete(new Ending(Ending.Kind.STOPPED, 137, "It was stopped."));
        }

        @Override
        public void allowLonger(Duration more) {
          extraTime = extraTime.plus(more);
        }

        @Override
        public void release() {
          released = true;
        }

        @Override
        public void leave() {
          seen.cancel(false);
        }
      };
    }
  }

  /** Starts a server whose runs are these pods. */
  Services.Own serve() {
    KeptCheckpoints inFiles = Services.get(KeptCheckpoints.class);
    return Services.replacing(
        Map.of(
            KeptCheckpoints.class,
            () -> inFiles,
            Runner.class,
            () -> this,
            RunnerSettings.class,
            () -> RunnerSettings.parse(SETTINGS, "runner.conf")));
  }

  Pod next() throws InterruptedException {
    return started.take();
  }

  void lose(Pod pod) {
    pods.remove(pod.run);
  }

  @Override
  public Sandbox start(SandboxSpec spec, Output output) {
    Pod pod = new Pod(spec);
    berths.get().open(pod.berth);
    berths.get().assign(pod.berth, spec.placement().organisation(), spec.run());
    pods.put(spec.run(), pod);
    Sandbox sandbox = pod.attach(spec, output);
    started.add(pod);
    return sandbox;
  }

  @Override
  public Optional<Sandbox> adopt(SandboxSpec spec, Output output) {
    return berths
        .get()
        .of(spec.run())
        .map(_ -> pods.get(spec.run()))
        .map(pod -> pod.attach(spec, output));
  }

  @Override
  public String name() {
    return "kubernetes";
  }

  @Override
  public String image() {
    return "bot";
  }

  @Override
  public boolean usesImages() {
    return true;
  }

  @Override
  public List<String> unheldLimits(Limits limits) {
    return List.of();
  }
}
