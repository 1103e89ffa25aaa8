package org.countersign.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OpenRequestsTest {
  private final OpenRequests requests = new OpenRequests();

  @Test
  void aDrainLetsNobodyInAndEndsWithTheLastRequest() throws Exception {
    assertThat(requests.enter()).isTrue();
    CompletableFuture<Integer> left =
        CompletableFuture.supplyAsync(
            () -> requests.drain(Duration.ofMinutes(5)), Thread::startVirtualThread);
    while (requests.enter()) {
      requests.leave();
    }
    assertThat(left).isNotDone();

    requests.leave();

    assertThat(left.get()).isZero();
  }

  @Test
  void aDrainGivesUpOnOneThatHangs() {
    assertThat(requests.enter()).isTrue();

    assertThat(requests.drain(Duration.ofMillis(1))).isOne();
  }
}
