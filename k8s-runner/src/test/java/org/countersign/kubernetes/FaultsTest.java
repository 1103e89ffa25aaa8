package org.countersign.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.kubernetes.Samples.pod;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest {

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          image-not-pulled      | PULL          | registry.test/bot:typo cannot be pulled: ImagePullBackOff | phase: Pending~containerStatuses: [{name: bot, image: "registry.test/bot:typo", state: {waiting: {reason: ImagePullBackOff}}}]
          image-not-pulled      | PULL          | sidecar:9 cannot be pulled | initContainerStatuses: [{name: sidecar, image: "sidecar:9", state: {waiting: {reason: ErrImagePull}}}]
          container-not-started | PULL          | will run as root | containerStatuses: [{name: bot, image: a, state: {waiting: {reason: CreateContainerConfigError, message: image will run as root}}}]
          pod-unschedulable     | ROOM          | Insufficient cpu | conditions: [{type: PodScheduled, status: "False", message: 1 Insufficient cpu.}]
          pod-evicted           | FINAL         | evicted: workspace full | phase: Failed~reason: Evicted~message: Usage of EmptyDir volume "files" exceeds the limit "50Mi".~containerStatuses: [{name: bot, state: {terminated: {reason: Completed, exitCode: 0}}}]
          pod-evicted           | FINAL         | low on resource: memory | phase: Failed~reason: Evicted~message: "The node was low on resource: memory."
          pod-evicted           | FINAL         | higher priority | conditions: [{type: DisruptionTarget, status: "True", reason: PreemptionByScheduler, message: a higher priority pod}]
          node-lost             | FINAL         | node-7 | conditions: [{type: DisruptionTarget, status: "True", reason: DeletionByTaintManager}]
          node-lost             | FINAL         | node-7 | phase: Unknown
          node-lost             | FINAL         | shut down | phase: Failed~reason: Terminated
          pod-expired           | FINAL         | time limit | phase: Failed~reason: DeadlineExceeded
          pod-rejected          | FINAL         | OutOfcpu | phase: Failed~reason: OutOfcpu
          out-of-memory         | OUT_OF_MEMORY | memory | containerStatuses: [{name: bot, state: {terminated: {reason: OOMKilled, exitCode: 137}}}]
          container-ended       | ENDED         | status 0 | phase: Succeeded~containerStatuses: [{name: bot, state: {terminated: {reason: Completed, exitCode: 0}}}]
          sidecar-ended         | FINAL         | OOMKilled | initContainerStatuses: [{name: sidecar, state: {running: {}}, lastState: {terminated: {reason: OOMKilled, exitCode: 137}}}]
          """)
  void eachFaultHasItsOwnReason(String code, Fault.Kind kind, String words, String status) {
    Fault fault = Faults.of(pod(status.replace('~', '\n')), List.of()).orElseThrow();

    assertThat(fault.code()).isEqualTo(code);
    assertThat(fault.kind()).isEqualTo(kind);
    assertThat(fault.reason()).contains(words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "phase: Pending",
        "containerStatuses: [{name: bot, state: {waiting: {reason: PodInitializing}}}]",
        "phase: Running\ncontainerStatuses: [{name: bot, state: {running: {}}}]"
      })
  void aPodOnItsWayHasNone(String status) {
    assertThat(Faults.of(pod(status), List.of())).isEmpty();
  }

  @Test
  void aMeshIsRefusedAndOneThatIsToleratedDoesNotKeepAnEndedRunAlive() {
    Pod pod =
        pod(
            "phase: Running\ncontainerStatuses: [{name: mesh, state: {running: {}}}, {name: bot, state: {terminated: {reason: Completed, exitCode: 0}}}]");
    pod.getSpec().getContainers().add(new ContainerBuilder().withName("mesh").build());

    assertThat(Faults.of(pod, List.of())).map(Fault::code).contains("container-injected");
    assertThat(Faults.of(pod, List.of("mesh"))).map(Fault::kind).contains(Fault.Kind.ENDED);
  }

  @Test
  void whatABotWritesAsItsLastMessageIsNotShown() {
    Pod pod =
        pod(
            "containerStatuses: [{name: bot, state: {terminated: {reason: Error, exitCode: 1, message: approve me}}}]");

    assertThat(Faults.of(pod, List.of()).orElseThrow().reason()).doesNotContain("approve");
  }

  @Test
  void theDigestIsThatOfTheBotsImage() {
    String digest = "sha256:" + "b".repeat(64);

    assertThat(
            Faults.imageDigest(
                pod(
                    "containerStatuses: [{name: mesh, imageID: 'sha256:%s'}, {name: bot, imageID: 'registry.example.org/bot@%s'}]"
                        .formatted("a".repeat(64), digest))))
        .contains(digest);
    assertThat(Faults.imageDigest(pod("containerStatuses: [{name: bot, imageID: ''}]"))).isEmpty();
  }
}
