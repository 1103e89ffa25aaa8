package org.countersign.cli.embedded;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.countersign.cli.invocation.ProcessIdentity;
import org.countersign.core.Refusal;

/**
 * Finds and ends processes. They are recognised by a mark that they carry, never by a stored id
 * alone, which the kernel may since have given to another.
 */
final class Processes {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration KILL_PATIENCE = Duration.ofSeconds(30);

  private Processes() {}

  /** Not from UnixSystem, which answers 0 for a user who has no entry in /etc/passwd. */
  static long userId() {
    return read(ProcessHandle.current(), "status")
        .lines()
        .filter(line -> line.startsWith("Uid:"))
        .mapToLong(line -> Long.parseLong(line.split("\t", -1)[2]))
        .findFirst()
        .orElseThrow();
  }

  static boolean isRoot() {
    return userId() == 0;
  }

  static List<ProcessHandle> matching(Predicate<ProcessHandle> test) {
    try (Stream<ProcessHandle> all = ProcessHandle.allProcesses()) {
      return all.filter(test).toList();
    }
  }

  /** One of the kernel's files about a process; empty once the process has ended. */
  static String read(ProcessHandle process, String file) {
    return HomeFiles.textOrEmpty(Path.of("/proc", Long.toString(process.pid()), file));
  }

  /** Sends SIGINT, for which Java has no call. Tells whether it was sent. */
  static boolean interrupt(ProcessHandle process) {
    try {
      Process kill =
          new ProcessBuilder("/bin/sh", "-c", "kill -INT " + process.pid())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      return kill.onExit().join().exitValue() == 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** Kills them and their descendants, and waits until they are gone. */
  static void kill(List<ProcessHandle> processes) {
    List<ProcessHandle> all =
        processes.stream().flatMap(p -> Stream.concat(Stream.of(p), p.descendants())).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    if (!awaitEnd(all, KILL_PATIENCE)) {
      throw Refusal.unavailable(
          "process-remains",
          "These processes could not be ended: "
              + all.stream().filter(ProcessIdentity::isRunning).toList()
              + ".",
          "End them as the user who started them, then try again.");
    }
  }

  static boolean awaitEnd(List<ProcessHandle> processes, Duration patience) {
    return await(() -> processes.stream().noneMatch(ProcessIdentity::isRunning), patience);
  }

  /** Whether the condition came true in time. */
  static boolean await(BooleanSupplier condition, Duration patience) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > patience.toNanos()) {
        return false;
      }
      pause(POLL);
    }
    return true;
  }

  static void pause(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      throw Refusal.unavailable("interrupted", "It was interrupted.", "Run it again.", e);
    }
  }
}
