package org.countersign.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The chart's roles and policies, as a real cluster applies them. */
class ChartRulesClusterIT {
  private static final String LEVEL = "pod-security.kubernetes.io/enforce";
  private static final String ELSEWHERE = "keeps to restricted namespaces";

  private static BareRelease release;
  private static KubernetesClient admin;
  private static KubernetesClient server;

  @BeforeAll
  static void install() {
    release = new BareRelease();
    admin = new KubernetesClientBuilder().build();
    server = new KubernetesClientBuilder().withConfig(release.serversConfig()).build();
  }

  @AfterAll
  static void uninstall() {
    if (release != null) {
      release.close();
      admin.close();
      server.close();
    }
  }

  @Test
  void theServerMakesOnlyRestrictedNamespacesOfItsInstallation() {
    Map<String, String> labels = release.labelsForRuns();
    server.resource(namespace(release.nameForRuns(), labels)).dryRun().create();
    for (Namespace wrong :
        List.of(
            namespace(release.name + "-other", labels),
            namespace("x" + release.nameForRuns(), labels),
            namespace(release.nameForRuns(), Map.of()),
            namespace(release.nameForRuns(), with(labels, "countersign/installation", "other")),
            namespace(release.nameForRuns(), with(labels, LEVEL, "privileged")),
            namespace(release.nameForRuns(), with(labels, LEVEL + "-version", "v1.0")))) {
      assertThatThrownBy(() -> server.resource(wrong).dryRun().create())
          .hasMessageContaining(ELSEWHERE);
    }
  }

  @Test
  void theServerBindsItselfThereAndNowhereElse() {
    String own = release.nameForRuns();
    server.resource(namespace(own, release.labelsForRuns())).create();
    String self = "--serviceaccount=%1$s:%1$s-server".formatted(release.name);
    assertThat(release.asServer("get", "pods", "--namespace=" + own).err()).contains("Forbidden");
    bind(own, release.name + "-runs", self).exits(0);
    Installation.await(
        "the binding", () -> release.asServer("get", "pods", "--namespace=" + own).exit() == 0);

    assertThat(bind(own, release.name + "-runs", "--user=somebody").err())
        .contains("only to itself");
    assertThat(bind(own, release.name + "-namespaces", self).err())
        .contains("only its role for runs");
    assertThat(bind(own, "cluster-admin", self).err()).containsIgnoringCase("forbidden");
    assertThat(
            release.asServer("label", "namespace", own, "--overwrite", LEVEL + "=privileged").err())
        .contains("Forbidden");

    String unrestricted = release.nameForRuns();
    admin
        .resource(namespace(unrestricted, with(release.labelsForRuns(), LEVEL, "baseline")))
        .create();
    for (String other : List.of(release.name, unrestricted)) {
      assertThat(bind(other, release.name + "-runs", self).err()).contains(ELSEWHERE);
    }
  }

  @Test
  void atHomeTheServerReadsOnlyTheNamedSecrets() {
    String home = "--namespace=" + release.name;
    assertThat(release.asServer("get", "secret", "named", home).err()).contains("NotFound");
    assertThat(release.asServer("get", "secret", "countersign-database", home).err())
        .contains("Forbidden");
    assertThat(release.asServer("get", "pods", home).err()).contains("Forbidden");
    assertThatThrownBy(() ->
            server
                .resource(
                    server
                        .configMaps()
                        .inNamespace(release.name)
                        .withName(release.name + "-settings")
                        .get())
                .update())
        .hasMessageContaining("no ConfigMap but its checkpoints");
  }

  @Test
  void everyPodOfTheChartAndOfTheTrialIsRestricted() {
    Installation.await(
        "the account",
        () -> admin.serviceAccounts().inNamespace(release.name).withName("default").get() != null);
    List<Pod> pods = new ArrayList<>();
    for (HasMetadata object : admin.resourceList(release.helm("template").exits(0).out()).items()) {
      switch (object) {
        case Deployment deployment -> pods.add(podOf(deployment.getSpec().getTemplate()));
        case Job job -> pods.add(podOf(job.getSpec().getTemplate()));
        case Pod pod -> pods.add(pod);
        default -> {}
      }
    }
    assertThat(pods)
        .hasSize(4)
        .allSatisfy(pod -> admin.resource(pod).inNamespace(release.name).dryRun().create());
    release
        .kubectl("label", "namespace", release.name, "pod-security.kubernetes.io/warn=restricted")
        .exits(0);
    release
        .kubectl(
            "create",
            "--dry-run=server",
            "--warnings-as-errors",
            "--namespace=" + release.name,
            "--filename=helm/trial")
        .exits(0);
  }

  @Test
  void eachPortIsOpenToItsOwnCallersAlone() {
    String runs = release.nameForRuns();
    admin.resource(namespace(runs, release.labelsForRuns())).create();
    List<Pod> pods =
        Stream.of(
                standIn(release.name, "server"),
                standIn(release.name, "gateway"),
                standIn(runs, "run"),
                standIn(release.name, "ingress"))
            .map(pod -> admin.resource(pod).waitUntilReady(3, TimeUnit.MINUTES))
            .toList();
    Map<String, String> open = new TreeMap<>();
    for (Pod from : pods) {
      String script =
          Stream.of("0:8080", "0:7090", "1:7080", "1:7081")
              .map(target -> target.split(":", 2))
              .filter(target -> !pods.get(Integer.parseInt(target[0])).equals(from))
              .map(target ->
                  "(timeout 2 bash -c ': <>/dev/tcp/%s/%2$s' && echo %2$s) &"
                      .formatted(
                          pods.get(Integer.parseInt(target[0])).getStatus().getPodIP(), target[1]))
              .collect(Collectors.joining(" ", "", " wait"));
      String name = from.getMetadata().getName();
      open.put(
          name,
          release
              .kubectl(
                  "exec",
                  "--namespace=" + from.getMetadata().getNamespace(),
                  name,
                  "--",
                  "bash",
                  "-c",
                  script)
              .exits(0)
              .out()
              .lines()
              .sorted()
              .collect(Collectors.joining(" ")));
    }
    assertThat(open)
        .isEqualTo(
            Map.of(
                "server", "7080 7081", "gateway", "7090", "run", "7080 7081", "ingress", "8080"));
  }

  /** Has a component's labels, and listens on every port. */
  private static Pod standIn(String namespace, String component) {
    Installation.await(
        "the account",
        () -> admin.serviceAccounts().inNamespace(namespace).withName("default").get() != null);
    String pod =
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: %1$s, labels: {app.kubernetes.io/instance: %2$s, countersign/component: %1$s}}
        spec:
          terminationGracePeriodSeconds: 0
          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: main
              image: %3$s/countersign/bot:0.1.0
              command: [node, -e, "[8080, 7090, 7080, 7081].forEach(p => require('net').createServer(s => s.destroy()).listen(p))"]
              readinessProbe: {tcpSocket: {port: 7081}, periodSeconds: 1}
              securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
        """
            .formatted(
                component,
                release.name,
                System.getenv().getOrDefault("COUNTERSIGN_TEST_REGISTRY", "localhost"));
    return (Pod) admin.resource(pod).inNamespace(namespace).create();
  }

  private static Pod podOf(PodTemplateSpec template) {
    return new PodBuilder()
        .withNewMetadata()
        .withName("trial")
        .endMetadata()
        .withSpec(template.getSpec())
        .build();
  }

  private static Ran bind(String namespace, String role, String subject) {
    return release.asServer(
        "create",
        "rolebinding",
        "b-" + UUID.randomUUID(),
        "--namespace=" + namespace,
        "--clusterrole=" + role,
        subject);
  }

  private static Namespace namespace(String name, Map<String, String> labels) {
    return new NamespaceBuilder()
        .withNewMetadata()
        .withName(name)
        .withLabels(labels)
        .endMetadata()
        .build();
  }

  private static Map<String, String> with(Map<String, String> labels, String name, String value) {
    Map<String, String> changed = new HashMap<>(labels);
    changed.put(name, value);
    return changed;
  }
}
