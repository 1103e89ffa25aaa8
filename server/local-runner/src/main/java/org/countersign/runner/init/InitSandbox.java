package org.countersign.runner.init;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Ending.Kind;
import org.countersign.core.sandbox.Limits;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.runner.DiskWatch;
import org.countersign.runner.Endings;
import org.countersign.runner.Log;

/**
 * A command that init has let go. Only threads of its own use the socket, because an interrupt of a
 * caller's would close it.
 */
final class InitSandbox implements Sandbox {
  private static final long TICK_MILLIS = 50;
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(20);

  /** The reasons of {@code init.c}, in its order. */
  private enum Reason {
    EXITED,
    STOPPED,
    TERMINATED,
    MEMORY,
    PROCESSES,
    UNWATCHED
  }

  private final Wire wire;
  private final Limits limits;
  private final DiskWatch disk;
  private final AtomicLong extraMillis = new AtomicLong();

  /** The first reason on this side to end the run. It counts before what init reports. */
  private final CompletableFuture<Ending> verdict = new CompletableFuture<>();

  private final CountDownLatch reported = new CountDownLatch(1);
  private final CountDownLatch judgedOrReported = new CountDownLatch(1);
  private final CompletableFuture<Ending> ended = new CompletableFuture<>();

  private InitSandbox(Wire wire, Limits limits, DiskWatch disk) {
    this.wire = wire;
    this.limits = limits;
    this.disk = disk;
  }

  static Sandbox watch(Wire wire, Limits limits, DiskWatch disk, Output output) {
    InitSandbox sandbox = new InitSandbox(wire, limits, disk);
    Thread diskWatch = thread("sandbox-disk", sandbox::watchDisk);
    thread("sandbox-time", sandbox::stopInTime);
    thread("sandbox-run", () -> sandbox.follow(output, diskWatch));
    return sandbox;
  }

  @Override
  public Ending await() {
    return Endings.await(ended, this::stop);
  }

  @Override
  public void allowLonger(Duration more) {
    extraMillis.addAndGet(more.toMillis());
  }

  @Override
  public void stop() {
    if (reported.getCount() > 0) {
      end(Endings.STOPPED);
    }
  }

  private void end(Kind kind, String detail) {
    end(Endings.killed(kind, detail));
  }

  private void end(Ending ending) {
    verdict.complete(ending);
    judgedOrReported.countDown();
  }

  private void follow(Output output, Thread diskWatch) {
    try {
      Ending report = report(new Log(output, limits.logBytes(), this::end));
      diskWatch.join();
      disk.lookClosely().ifPresent(why -> end(Kind.RESULT_LIMIT, why));
      ended.complete(verdict.getNow(report));
    } catch (InterruptedException | RuntimeException e) {
      ended.completeExceptionally(e);
    } finally {
      if (!ended.isDone() || ended.isCompletedExceptionally()) {
        wire.close();
        ended.completeExceptionally(new IllegalStateException("The sandbox's thread died."));
      }
    }
  }

  /** Passes the output on until init says how the run ended. */
  private Ending report(Log log) {
    try {
      while (true) {
        Wire.Frame frame = wire.receive();
        if (frame.type() == Wire.ENDING && frame.holdsTwoNumbers()) {
          return ending(frame.body().getInt(), frame.body().getInt());
        }
        if (frame.type() != Wire.OUT && frame.type() != Wire.ERR) {
          throw new IOException("init answered out of turn");
        }
        Output.Stream stream = frame.type() == Wire.OUT ? Output.Stream.OUT : Output.Stream.ERR;
        log.pass(stream, frame.body().array(), frame.body().remaining());
      }
    } catch (IOException e) {
      wire.close();
      return Init.VANISHED;
    } finally {
      reported.countDown();
      judgedOrReported.countDown();
    }
  }

  private Ending ending(int reason, int status) throws IOException {
    if (reason < 0 || reason >= Reason.values().length) {
      throw new IOException("init answered out of turn");
    }
    return switch (Reason.values()[reason]) {
      case EXITED -> Endings.exited(status);
      case STOPPED -> Endings.STOPPED;
      case TERMINATED -> Init.TERMINATED;
      case MEMORY -> Endings.outOfMemory(limits);
      case PROCESSES -> Endings.outOfProcesses(limits);
      case UNWATCHED ->
          Endings.killed(Kind.STOPPED, "The run's processes could no longer be watched.");
    };
  }

  private void stopInTime() {
    try {
      long left = MILLISECONDS.convert(limits.time());
      while (!judgedOrReported.await(left, MILLISECONDS)) {
        left = extraMillis.getAndSet(0);
        if (left == 0) {
          end(Endings.outOfTime(limits));
          break;
        }
      }
      if (reported.getCount() > 0) {
        wire.send(Wire.STOP, new byte[0]);
        if (!reported.await(TIME_TO_STOP.toMillis(), MILLISECONDS)) {
          wire.close();
        }
      }
    } catch (IOException | InterruptedException e) {
      wire.close();
    }
  }

  /** On a thread of its own, so that a huge tree cannot hold up the other limits. */
  private void watchDisk() {
    try {
      while (!reported.await(TICK_MILLIS, MILLISECONDS)) {
        disk.look().ifPresent(why -> end(Kind.RESULT_LIMIT, why));
      }
    } catch (InterruptedException | RuntimeException e) {
      end(Endings.unwatchedFolders(e));
    }
  }

  private static Thread thread(String name, Runnable work) {
    return Thread.ofPlatform().daemon().name(name).start(work);
  }
}
