package org.countersign.acceptance.faults;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.stream.Stream;
import org.countersign.acceptance.Installation;

/** What befalls a site while it works. Each returns once its cause is gone. */
enum Fault {
  /** On the local runner the gateway lives in the server, and dies with it. */
  SERVER_KILLED {
    @Override
    void befall(Site site, Replica replica, Random random) {
      replica.kill();
    }
  },
  SANDBOXES_KILLED {
    @Override
    void befall(Site site, Replica replica, Random random) {
      for (int round = 0; round < 20; round++) {
        site.replicas.forEach(each -> each.sandboxes().forEach(ProcessHandle::destroyForcibly));
        last(Duration.ofMillis(100));
      }
    }
  },
  DATABASE_KILLED {
    @Override
    void befall(Site site, Replica replica, Random random) {
      site.database.postmaster().stream()
          .flatMap(postmaster -> Stream.concat(Stream.of(postmaster), postmaster.descendants()))
          .toList()
          .forEach(ProcessHandle::destroyForcibly);
    }
  },
  /** It also holds the checkpoints. */
  DATABASE_DISK_FULL {
    @Override
    void befall(Site site, Replica replica, Random random) {
      site.databaseDisk.fill();
      last(someSeconds(random));
      site.databaseDisk.free();
    }
  },
  SERVER_DISK_FULL {
    @Override
    void befall(Site site, Replica replica, Random random) {
      replica.disk.fill();
      last(someSeconds(random));
      replica.disk.free();
    }
  },
  /** Several short cuts, since it is the one in the middle of a push that hurts. */
  REMOTE_CUT {
    @Override
    void befall(Site site, Replica replica, Random random) {
      for (int round = 0; round < 10; round++) {
        site.remote.cut();
        last(Duration.ofMillis(random.nextInt(300)));
        site.remote.mend();
        last(Duration.ofMillis(random.nextInt(500)));
      }
    }
  },
  /** By 1 to 10 minutes either way, and then back in one step. */
  CLOCK_SKEWED {
    @Override
    void befall(Site site, Replica replica, Random random) throws IOException {
      replica.skew(Duration.ofMinutes(random.nextInt(1, 11) * (random.nextBoolean() ? 1L : -1L)));
      Installation.await(
          "the skewed clock",
          () ->
              replica
                  .time()
                  .filter(time -> Duration.between(time, Instant.now()).abs().toSeconds() > 45)
                  .isPresent());
      last(someSeconds(random).multipliedBy(2));
      replica.skew(Duration.ZERO);
    }
  };

  abstract void befall(Site site, Replica replica, Random random) throws IOException;

  private static Duration someSeconds(Random random) {
    return Duration.ofSeconds(random.nextInt(3, 7));
  }

  static void last(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
