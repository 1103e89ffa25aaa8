package org.countersign.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.kubernetes.Samples.pod;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RunPodTest {
  private static final Duration LONG = Duration.ofHours(1);

  private final RunPod pod = new RunPod(new Berth("a".repeat(64), "runs"), List.of());

  @Test
  void aContainerThatTheNodeReportsLateIsWaitedFor() throws Exception {
    pod.seen(pod("containerStatuses: [{name: bot, state: {waiting: {reason: PodInitializing}}}]"));
    FutureTask<Boolean> made = new FutureTask<>(() -> pod.awaitContainer(LONG));
    Thread waiting = Thread.ofPlatform().start(made);
    while (waiting.isAlive() && waiting.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }

    pod.seen(
        pod("containerStatuses: [{name: bot, imageID: 'sha256:%s'}]".formatted("b".repeat(64))));

    assertThat(made.get()).isTrue();
  }

  @Test
  void aPodThatIsGoneIsNotWaitedFor() throws Exception {
    pod.gone();

    assertThat(pod.awaitContainer(LONG)).isFalse();
  }

  @Test
  void aNodeThatSaysNothingIsGivenUp() throws Exception {
    assertThat(pod.awaitContainer(Duration.ofMillis(5))).isFalse();
  }
}
