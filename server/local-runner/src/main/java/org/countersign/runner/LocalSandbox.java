package org.countersign.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Ending.Kind;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxSpec;
import org.jspecify.annotations.Nullable;

/**
 * One bubblewrap process, from its start to the last of its clean-up. The kernel kills bubblewrap
 * when the thread that started it ends, so a platform thread of the run's own starts and outlives
 * it. That is also what ends the run when the server is killed.
 */
final class LocalSandbox implements Sandbox {
  private static final long TICK_MILLIS = 50;

  /** Under root, setting up includes handing over a workspace of any size. */
  private static final Duration SETUP_TIME = Duration.ofMinutes(5);

  private final AtomicLong extraNanos = new AtomicLong();
  private final SandboxSpec spec;
  private final Cgroup cgroup;
  private final boolean root;
  private final List<Path> writable;

  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final CompletableFuture<Ending> ended = new CompletableFuture<>();
  private final AtomicReference<@Nullable Ending> verdict = new AtomicReference<>();
  private volatile @Nullable ProcessHandle first;

  LocalSandbox(SandboxSpec spec, Cgroup cgroup, boolean root) throws IOException {
    this.spec = spec;
    this.cgroup = cgroup;
    this.root = root;
    this.writable = BotUser.sources(spec, true);
  }

  /** Returns once the command has been let go. */
  void start(Launch launch, Output output) {
    thread("run", () -> run(launch, output));
    try {
      started.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof Refusal refusal ? refusal : e;
    }
  }

  @Override
  public Ending await() {
    return Endings.await(ended, this::stop);
  }

  @Override
  public void allowLonger(Duration more) {
    extraNanos.addAndGet(more.toNanos());
  }

  @Override
  public void stop() {
    ProcessHandle process = first;
    if (process != null && process.isAlive()) {
      end(Endings.STOPPED);
    }
  }

  private void end(Kind kind, String detail) {
    end(Endings.killed(kind, detail));
  }

  /** The first reason counts. Killing a namespace's first process kills all the others. */
  private void end(Ending ending) {
    verdict.compareAndSet(null, ending);
    ProcessHandle process = first;
    if (process != null) {
      process.destroyForcibly();
    }
  }

  private void run(Launch launch, Output output) {
    Throwable failure = new IllegalStateException("The sandbox's thread died.");
    try {
      ended.complete(carryOut(launch, output));
    } catch (IOException e) {
      failure = setupFailed(String.valueOf(e.getMessage()));
    } catch (InterruptedException | RuntimeException e) {
      failure = e;
    } finally {
      started.completeExceptionally(failure);
      ended.completeExceptionally(failure);
    }
  }

  private Ending carryOut(Launch launch, Output output) throws IOException, InterruptedException {
    Process process = Shell.process(launch.command()).start();
    DiskWatch disk;
    try {
      disk = new DiskWatch(writable, spec.limits().diskBytes());
      long pid = letGo(process, launch);
      started.complete(true);
      watch(process, new Usage(pid, FileView.memoryFolders(spec)), disk, output);
    } finally {
      cleanUp(process);
    }
    disk.lookClosely().ifPresent(why -> end(Kind.RESULT_LIMIT, why));
    Ending ending = verdict.get();
    return ending != null ? ending : Endings.exited(process.exitValue());
  }

  /** Until the server's word, nothing of the bot's has run, so what is printed can be trusted. */
  private long letGo(Process process, Launch launch) throws IOException, InterruptedException {
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    var _ =
        answered
            .completeOnTimeout(false, SETUP_TIME.toMillis(), MILLISECONDS)
            .thenAccept(inTime -> {
              if (!inTime) {
                kill(process);
              }
            });
    byte[] answer = process.getInputStream().readNBytes(InitScript.READY.length());
    answered.complete(true);
    if (!new String(answer, UTF_8).equals(InitScript.READY)) {
      if (!process.waitFor(Duration.ofSeconds(1))) {
        kill(process);
      }
      String complaint = new String(process.getErrorStream().readNBytes(2000), UTF_8).strip();
      if (cgroup.ranOutOfMemory() || cgroup.ranOutOfProcesses()) {
        throw Refusal.refused(
            "limit-too-low",
            "The limit on %s is too low for a sandbox to start."
                .formatted(cgroup.ranOutOfMemory() ? "memory" : "processes"),
            "Raise it.");
      }
      throw setupFailed(
          complaint.isEmpty() ? "it ended with status " + process.waitFor() : complaint);
    }
    long pid = launch.firstProcess();
    first = ProcessHandle.of(pid).orElseThrow(() -> new IOException("its first process is gone"));
    try (OutputStream word = process.getOutputStream()) {
      word.write('\n');
    }
    return pid;
  }

  private void watch(Process process, Usage usage, DiskWatch disk, Output output)
      throws InterruptedException {
    long began = System.nanoTime();
    Limits limits = spec.limits();
    Log log = new Log(output, limits.logBytes(), this::end);
    List<Thread> others =
        List.of(
            thread("out", () -> log.pump(Output.Stream.OUT, process.getInputStream())),
            thread("err", () -> log.pump(Output.Stream.ERR, process.getErrorStream())),
            thread("disk", () -> watchDisk(process, disk)));
    while (!process.waitFor(TICK_MILLIS, MILLISECONDS)) {
      if (Duration.ofNanos(System.nanoTime() - began - extraNanos.get()).compareTo(limits.time())
          >= 0) {
        end(Endings.outOfTime(limits));
      }
      judge(
          cgroup.holdsMemory()
              ? cgroup.ranOutOfMemory()
              : usage.memoryExceeds(limits.memory().value()),
          cgroup.holdsProcesses()
              ? cgroup.ranOutOfProcesses()
              : usage.threads() >= Launch.allowedProcesses(spec));
    }
    judge(cgroup.ranOutOfMemory(), cgroup.ranOutOfProcesses());
    for (Thread other : others) {
      other.join();
    }
  }

  /** On a thread of its own, so that a huge tree cannot hold up the other limits. */
  private void watchDisk(Process process, DiskWatch disk) {
    try {
      while (!process.waitFor(TICK_MILLIS, MILLISECONDS)) {
        disk.look().ifPresent(why -> end(Kind.RESULT_LIMIT, why));
      }
    } catch (InterruptedException | RuntimeException e) {
      end(Endings.unwatchedFolders(e));
    }
  }

  private void judge(boolean outOfMemory, boolean outOfProcesses) {
    Limits limits = spec.limits();
    if (outOfMemory) {
      end(Endings.outOfMemory(limits));
    }
    if (outOfProcesses) {
      end(Endings.outOfProcesses(limits));
    }
  }

  private void cleanUp(Process process) throws InterruptedException {
    if (process.isAlive()) {
      kill(process);
    }
    process.waitFor();
    // Bubblewrap outlives its namespace, unless it was killed first.
    ProcessHandle inside = first;
    while (inside != null && isRunning(inside)) {
      inside.destroyForcibly();
      LockSupport.parkNanos(1_000_000);
    }
    process.destroy();
    cgroup.remove();
    try {
      BotUser.takeBack(writable, root);
    } catch (IOException e) {
      end(Endings.filesNotTakenBack(e));
    }
  }

  /** A zombie counts as alive, and an orphaned one may stay for long. */
  static boolean isRunning(ProcessHandle process) {
    return process.isAlive()
        && !Proc.text(Path.of("/proc/" + process.pid() + "/status")).contains("State:\tZ");
  }

  private static void kill(Process process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.toHandle().destroyForcibly();
  }

  static Refusal setupFailed(String complaint) {
    String line = String.join(" ", complaint.lines().toList());
    return UserNamespaces.explain(line, Path.of("/")).orElseGet(() -> Refusals.setupFailed(line));
  }

  private Thread thread(String job, Runnable work) {
    return Thread.ofPlatform().daemon().name("sandbox-" + job + "-" + spec.run()).start(work);
  }
}
