package org.countersign.runner;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Ending.Kind;
import org.countersign.core.sandbox.Limits;

/** How runs end, in the same words on every runner. */
public final class Endings {
  private static final int KILLED = 128 + 9;

  public static final Ending STOPPED = killed(Kind.STOPPED, "The run was stopped.");

  private Endings() {}

  /**
   * As {@link org.countersign.core.sandbox.Sandbox#await} promises. A refusal is passed on as it
   * is.
   */
  public static <T> T await(CompletableFuture<T> ended, Runnable onInterrupt) {
    try {
      try {
        return ended.get();
      } catch (InterruptedException e) {
        onInterrupt.run();
        Thread.currentThread().interrupt();
        return ended.join();
      }
    } catch (ExecutionException | CompletionException e) {
      throw e.getCause() instanceof Refusal refusal
          ? refusal
          : new IllegalStateException("The sandbox could not be watched to its end.", e);
    }
  }

  public static Ending exited(int status) {
    return new Ending(Kind.EXITED, status, "The command exited with status " + status + ".");
  }

  public static Ending killed(Kind kind, String detail) {
    return new Ending(kind, KILLED, detail);
  }

  public static Ending outOfTime(Limits limits) {
    return killed(Kind.TIME_LIMIT, "The run took longer than " + Amounts.time(limits.time()) + ".");
  }

  public static Ending outOfMemory(Limits limits) {
    return killed(
        Kind.MEMORY_LIMIT,
        "The run needed more than " + Amounts.bytes(limits.memory().value()) + " of memory.");
  }

  public static Ending outOfProcesses(Limits limits) {
    return killed(
        Kind.PROCESS_LIMIT,
        "The run needed more than " + limits.processes().value() + " processes and threads.");
  }

  public static Ending filesNotTakenBack(Exception cause) {
    return killed(Kind.STOPPED, "The run's files could not be taken back: " + cause.getMessage());
  }

  public static Ending unwatchedFolders(Exception cause) {
    return killed(Kind.STOPPED, "The run's folders could no longer be watched: " + cause);
  }
}
