package org.countersign.app.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.countersign.app.task.TestTeam;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditsTest {
  @Test
  void twoRunAtATimeAndOneThatNobodyWaitsForIsSkipped(@TempDir Path folder) {
    TestTeam team = new TestTeam(folder);
    team.apply();
    AtomicInteger inside = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    BooleanSupplier unwanted =
        () -> {
          most.accumulateAndGet(inside.incrementAndGet(), Math::max);
          TestTeam.run(folder, "sleep", "0.05");
          inside.decrementAndGet();
          return false;
        };

    assertThat(
            Stream.generate(() ->
                    CompletableFuture.supplyAsync(
                        () -> get(Audits.class).of(team.first, team.name, unwanted),
                        Thread::startVirtualThread))
                .limit(10)
                .toList())
        .allMatch(audit -> audit.join().isEmpty());
    assertThat(most.get()).isBetween(1, 2);
  }
}
