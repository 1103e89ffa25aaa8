package org.countersign.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.countersign.core.sandbox.Limits;
import org.junit.jupiter.api.Test;

class BlueprintTest {
  private final Blueprint blueprint =
      Samples.blueprint(Limits.of(Duration.ofMinutes(10), 64L << 20, null, null), "");
  private final PodSpec pod = blueprint.pod().getSpec();
  private final Container bot = pod.getContainers().getFirst();
  private final Container sidecar = pod.getInitContainers().getFirst();

  @Test
  void thePodHasNoPrivilegeAndAsksForNoUser() {
    assertThat(pod.getAutomountServiceAccountToken()).isFalse();
    assertThat(pod.getEnableServiceLinks()).isFalse();
    assertThat(pod.getDnsPolicy()).isEqualTo("None");
    assertThat(pod.getSecurityContext().getRunAsNonRoot()).isTrue();
    assertThat(pod.getSecurityContext().getRunAsUser()).isNull();
    assertThat(pod.getSecurityContext().getSeccompProfile().getType()).isEqualTo("RuntimeDefault");
    assertThat(pod.getVolumes())
        .allMatch(
            volume -> volume.getSecret() != null || volume.getEmptyDir().getSizeLimit() != null);
    assertThat(List.of(bot, sidecar))
        .allSatisfy(container -> {
          assertThat(container.getSecurityContext().getReadOnlyRootFilesystem()).isTrue();
          assertThat(container.getSecurityContext().getAllowPrivilegeEscalation()).isFalse();
          assertThat(container.getSecurityContext().getCapabilities().getDrop())
              .containsExactly("ALL");
          assertThat(container.getResources().getLimits())
              .containsOnlyKeys("cpu", "memory", "ephemeral-storage");
        });
  }

  @Test
  void theSidecarAloneHasTheToken() {
    assertThat(sidecar.getRestartPolicy()).isEqualTo("Always");
    assertThat(sidecar.getVolumeMounts()).extracting(VolumeMount::getName).contains("token");
    assertThat(bot.getVolumeMounts()).extracting(VolumeMount::getName).doesNotContain("token");
    assertThat(pod.getShareProcessNamespace()).isNull();
  }

  @Test
  void whoeverReadsThePodLearnsNothingOfTheRun() {
    assertThat(blueprint.pod().toString()).doesNotContain("a-secret", "/server/");
  }

  @Test
  void theBotWritesOnlyWhereItsSpecSays() {
    assertThat(bot.getVolumeMounts())
        .filteredOn(mount -> !mount.getReadOnly())
        .extracting(VolumeMount::getMountPath)
        .containsExactlyInAnyOrder("/workspace", "/tmp", "/var/tmp");
  }

  @Test
  void theLimitsAreTheRunsAndNoRequestIsAboveThem() {
    assertThat(bot.getResources().getLimits()).containsEntry("memory", new Quantity("64Mi"));
    assertThat(bot.getResources().getRequests())
        .containsEntry("memory", new Quantity("64Mi"))
        .containsEntry("cpu", new Quantity("100m"));
    assertThat(pod.getActiveDeadlineSeconds()).isEqualTo(Duration.ofMinutes(70).toSeconds());
  }

  @Test
  void thePolicyLeavesOnePortOfTheGateway() {
    NetworkPolicySpec policy = blueprint.policy().getSpec();

    assertThat(blueprint.pod().getMetadata().getLabels())
        .containsAllEntriesOf(policy.getPodSelector().getMatchLabels());
    assertThat(policy.getPolicyTypes()).containsExactly("Ingress", "Egress");
    assertThat(policy.getIngress()).isEmpty();
    assertThat(policy.getEgress())
        .singleElement()
        .satisfies(rule -> {
          assertThat(rule.getPorts())
              .singleElement()
              .matches(port -> port.getPort().getIntVal() == 7080);
          assertThat(rule.getTo())
              .singleElement()
              .satisfies(peer -> {
                assertThat(peer.getNamespaceSelector().getMatchLabels()).containsValue("own");
                assertThat(peer.getPodSelector().getMatchLabels())
                    .isEqualTo(Map.of("component", "gateway"));
              });
        });
  }

  @Test
  void theOperatorPlacesThePod() {
    Blueprint placed =
        Samples.blueprint(
            Limits.defaults(),
            "runtime_class=gvisor\nnode_selector=pool=bots\ntoleration=bots\npull_secret=pull\nuser=1000\nnamespace_per=team\n");
    PodSpec spec = placed.pod().getSpec();

    assertThat(spec.getRuntimeClassName()).isEqualTo("gvisor");
    assertThat(spec.getNodeSelector()).isEqualTo(Map.of("pool", "bots"));
    assertThat(spec.getTolerations())
        .singleElement()
        .matches(toleration -> toleration.getKey().equals("bots"));
    assertThat(spec.getImagePullSecrets())
        .singleElement()
        .matches(secret -> secret.getName().equals("pull"));
    assertThat(spec.getSecurityContext().getRunAsUser()).isEqualTo(1000);
    assertThat(placed.berth().namespace()).isEqualTo("cs-00000000000000030000000000000004");
    assertThat(blueprint.berth().namespace()).isEqualTo("cs-00000000000000010000000000000002");
  }
}
