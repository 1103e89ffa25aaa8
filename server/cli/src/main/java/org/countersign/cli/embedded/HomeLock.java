package org.countersign.cli.embedded;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.countersign.core.Home;
import org.countersign.core.Refusal;

/** Lets one start or stop at a time work on a home. The kernel frees it if the holder dies. */
final class HomeLock {
  private static final Duration PATIENCE = Duration.ofMinutes(15);

  /** Closing any channel to a file drops the whole process's lock, so threads queue here first. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  /** What is done under the lock. */
  interface Work<T> {
    T run() throws IOException;
  }

  private HomeLock() {}

  static <T> T holding(Home home, Consumer<String> progress, Work<T> work) throws IOException {
    Path file = home.root().toRealPath().resolve("server.lock");
    await(() -> HELD.add(file), home, progress);
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      await(() -> tryLock(channel, file), home, progress);
      return work.run();
    } finally {
      HELD.remove(file);
    }
  }

  private static boolean tryLock(FileChannel channel, Path file) {
    try {
      return channel.tryLock() != null;
    } catch (IOException e) {
      throw Refusal.unavailable(
          "home-unusable",
          "%s cannot be locked: %s.".formatted(file, e.getMessage()),
          "Put the home on a local file system.",
          e);
    }
  }

  private static void await(BooleanSupplier attempt, Home home, Consumer<String> progress) {
    if (attempt.getAsBoolean()) {
      return;
    }
    progress.accept("Waiting for another start or stop of this home");
    if (!Processes.await(attempt, PATIENCE)) {
      throw Refusal.unavailable(
          "home-busy",
          "Another start or stop of %s does not finish.".formatted(home.root()),
          "End that command, then try again.");
    }
  }
}
