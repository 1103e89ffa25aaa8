package org.countersign.kubernetes;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.FileSystemException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Mount;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.runner.Amounts;
import org.countersign.runner.Endings;
import org.countersign.sidecar.Link;
import org.countersign.sidecar.Link.Word;
import org.countersign.sidecar.TreeReader;
import org.countersign.sidecar.Wire;
import org.jspecify.annotations.Nullable;

/**
 * One run in its pod, as a server sees it. One thread talks to the sidecar, over as many links as
 * it takes. Another keeps watch, and ends that talk when the cluster or the clock says so.
 */
final class PodSandbox implements Sandbox {
  private static final Duration TICK = Duration.ofMillis(50);

  /** For the cluster to say why a container died, or which image it had. */
  private static final Duration REPORTING = Duration.ofSeconds(30);

  /** For a stopped run's pod to answer. It is deleted either way. */
  private static final Duration STOPPING = Duration.ofSeconds(5);

  private final SandboxSpec spec;
  private final RunPod pod;
  private final Reconciler reconciler;
  private final Output output;
  private final Vigil vigil;
  private final Patience patience;
  private final Clock clock;
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final CompletableFuture<Ending> ended = new CompletableFuture<>();
  private final AtomicReference<@Nullable Refusal> verdict = new AtomicReference<>();
  private final AtomicBoolean released = new AtomicBoolean();
  private volatile @Nullable Link link;
  private volatile Instant lastHeard;
  private volatile @Nullable Instant stopped;
  private volatile boolean left;
  private volatile @Nullable Instant canarySilentSince;
  private @Nullable Ending unstored;
  private long writes;

  PodSandbox(
      SandboxSpec spec,
      RunPod pod,
      Reconciler reconciler,
      Output output,
      Vigil vigil,
      Patience patience,
      Clock clock) {
    this.spec = spec;
    this.pod = pod;
    this.reconciler = reconciler;
    this.output = output;
    this.vigil = vigil;
    this.patience = patience;
    this.clock = clock;
    lastHeard = clock.instant();
  }

  /**
   * Returns once the command is let go. Without a handover it must have been so before, and else
   * this returns false. An interrupt gives the start up.
   */
  boolean begin(@Nullable Handover handover) {
    Thread.ofPlatform().daemon().name("pod-" + spec.run()).start(() -> see(handover));
    Thread.ofPlatform()
        .daemon()
        .name("pod-watch-" + spec.run())
        .start(() -> watch(handover != null));
    return Endings.await(started, handover == null ? this::leave : () -> giveUp(stoppedEarly()));
  }

  @Override
  public Ending await() {
    return Endings.await(ended, this::stop);
  }

  @Override
  public void stop() {
    if (stopped == null) {
      stopped = clock.instant();
    }
    Link current = link;
    if (current != null) {
      // A write may block, and the caller must not.
      Thread.ofVirtual().start(() -> tell(current, Word.STOP));
    }
  }

  @Override
  public void leave() {
    left = true;
    giveUp(Refusal.unavailable("run-left", "This server has left the run to another.", ""));
    reconciler.leave(pod);
  }

  @Override
  public void release() {
    if (left || released.getAndSet(true)) {
      return;
    }
    Link last = link;
    if (last != null) {
      // The sidecar ends the bot's container sooner than the node would.
      tell(last, Word.RELEASE);
      last.close();
    }
    reconciler.remove(pod);
  }

  @Override
  public Optional<String> imageDigest() {
    return pod.imageDigest();
  }

  private void see(@Nullable Handover handover) {
    try {
      Optional<Ending> ending = converse(handover);
      if (ending.isEmpty()) {
        release();
        started.complete(false);
        ended.cancel(false);
        return;
      }
      ended.complete(confirm(ending.get()));
    } catch (InterruptedException | RuntimeException e) {
      release();
      started.completeExceptionally(e);
      ended.completeExceptionally(e);
    }
  }

  private Optional<Ending> converse(@Nullable Handover handover) throws InterruptedException {
    while (true) {
      Link next = nextLink();
      try {
        if (!next.expect(Word.HELLO).readBoolean()) {
          if (handover == null) {
            return Optional.empty();
          }
          if (started.isDone()) {
            throw Refusal.unavailable(
                "sidecar-ended",
                "The sidecar of the run's pod was started again.",
                "Retry the task.");
          }
          requireCanary(handover);
          handover.prepare(next);
          requireCanary(handover);
          // A container that the cluster added, or a halt, may have shown meanwhile.
          pod.fault()
              .filter(fault -> fault.kind() == Fault.Kind.FINAL)
              .ifPresent(fault -> giveUp(fault.refusal()));
          throwVerdict();
          handover.go(next);
        }
        started.complete(true);
        return Optional.of(follow(next));
      } catch (IOException broken) {
        link = null;
        next.close();
      }
    }
  }

  /** The sidecar's silence about the canary counts only between two controls that it listens. */
  private void requireCanary(Handover handover) throws IOException {
    if (!handover.canaryListens()) {
      canarySilentSince = Objects.requireNonNullElseGet(canarySilentSince, clock::instant);
      throw new IOException("The canary is silent, as while the gateway is replaced.");
    }
    canarySilentSince = null;
  }

  private Link nextLink() throws InterruptedException {
    while (true) {
      Link next = pod.takeLink().orElse(null);
      link = next;
      throwVerdict();
      if (next != null) {
        return next;
      }
      pod.awaitNews(TICK);
    }
  }

  private Ending follow(Link sidecar) throws IOException {
    sidecar.send(Word.FOLLOW, out -> out.writeLong(writes));
    if (stopped != null) {
      sidecar.send(Word.STOP);
    }
    while (true) {
      Link.Frame frame = sidecar.receive();
      switch (frame.word()) {
        case OUT -> pass(Output.Stream.OUT, frame.content().readAllBytes());
        case ERR -> pass(Output.Stream.ERR, frame.content().readAllBytes());
        case ENDED -> {
          Ending ending = Wire.ending(frame.content());
          if (Wire.bringsFiles(ending)) {
            takeBack(sidecar.files());
          }
          return Objects.requireNonNullElse(unstored, ending);
        }
        default -> throw new ProtocolException(frame.word() + " is not for a server.");
      }
    }
  }

  private void pass(Output.Stream stream, byte[] bytes) {
    writes++;
    try {
      if (unstored == null) {
        output.write(stream, bytes);
      }
    } catch (RuntimeException e) {
      unstored =
          Endings.killed(
              Ending.Kind.STOPPED, "The run's output could not be stored: " + e.getMessage());
      stop();
    }
  }

  private void takeBack(DataInputStream files) throws IOException {
    TreeReader reader = new TreeReader(files, Blueprint.disk(spec.limits().diskBytes()));
    try {
      for (Mount mount : spec.mounts()) {
        if (mount.writable() && !mount.scratch()) {
          reader.read(mount.source());
        }
      }
    } catch (FileSystemException e) {
      throw Wire.notTakenBack(e);
    }
  }

  /**
   * Holds the sidecar's word against the cluster's, which alone knows why a container was killed.
   */
  private Ending confirm(Ending ending) throws InterruptedException {
    if (stopped != null && ending.kind() == Ending.Kind.STOPPED) {
      return ending;
    }
    boolean unexplained = ending.kind() == Ending.Kind.STOPPED;
    for (Instant last = clock.instant().plus(REPORTING);
        clock.instant().isBefore(last);
        Thread.sleep(TICK)) {
      Fault fault = pod.fault().orElse(null);
      if (fault != null && fault.kind() == Fault.Kind.OUT_OF_MEMORY) {
        return Endings.outOfMemory(spec.limits());
      }
      if (fault != null && (fault.kind() == Fault.Kind.FINAL || unexplained)) {
        throw fault.refusal();
      }
      if (!unexplained && pod.imageDigest().isPresent()) {
        return ending;
      }
      throwVerdict();
    }
    if (unexplained) {
      return ending;
    }
    throw Faults.silent(REPORTING).refusal();
  }

  private void watch(boolean fresh) {
    Instant began = clock.instant();
    try {
      for (; !ended.isDone(); Thread.sleep(TICK)) {
        Instant now = clock.instant();
        if (link != null) {
          lastHeard = now;
        }
        Fault fault = pod.fault().orElse(null);
        Instant stop = stopped;
        if (vigil.isOver(fault)) {
          giveUp(Objects.requireNonNull(fault).refusal());
        } else if (fresh && !started.isDone()) {
          Instant silent = canarySilentSince;
          if (now.isAfter(
              silent == null ? began.plus(patience.start()) : silent.plus(patience.silence()))) {
            giveUp(neverStarted());
          }
        } else if (now.isAfter(lastHeard.plus(patience.silence()))) {
          giveUp(Faults.silent(patience.silence()).refusal());
        } else if (stop != null && link == null && now.isAfter(stop.plus(STOPPING))) {
          giveUp(stoppedEarly());
        }
      }
    } catch (InterruptedException | RuntimeException e) {
      giveUp(
          Refusal.unavailable(
              "internal-error", "The run's pod could no longer be watched.", "Retry the task.", e));
    }
  }

  private Refusal neverStarted() {
    if (canarySilentSince != null) {
      return Refusal.unavailable(
          "canary-silent",
          "The server cannot reach the canary, so it cannot prove that the cluster enforces network policy.",
          "Have the operator check the gateway's Service and the policies of its namespace.");
    }
    return Refusal.unavailable(
        "pod-not-started",
        "The run's pod %s has not reported within %s."
            .formatted(pod.berth().name(), Amounts.time(patience.start())),
        "Have the operator check that the namespace %s can reach the gateway, and read its events."
            .formatted(pod.berth().namespace()));
  }

  static Refusal stoppedEarly() {
    return Refusal.refused("run-stopped", "The run was stopped.", "");
  }

  /** The first reason counts. */
  private void giveUp(Refusal why) {
    verdict.compareAndSet(null, why);
    Optional.ofNullable(link).ifPresent(Link::close);
  }

  private void throwVerdict() {
    Refusal why = verdict.get();
    if (why != null) {
      throw why;
    }
  }

  private static void tell(Link sidecar, Word word) {
    try {
      sidecar.send(word);
    } catch (IOException broken) {
      sidecar.close();
    }
  }
}
