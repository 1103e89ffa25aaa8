package org.countersign.acceptance.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.acceptance.Installation.await;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.countersign.core.Refusal;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.Output;
import org.countersign.core.sandbox.Placement;
import org.countersign.core.sandbox.Sandbox;
import org.countersign.core.sandbox.SandboxSpec;
import org.countersign.runner.contract.Trial;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What can befall a run's pod. Each test has a namespace of its own. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(180)
class PodsClusterIT {
  private final Rig rig = Rig.shared();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final List<AutoCloseable> opened = new ArrayList<>();
  private Trial trial;
  private SandboxSpec spec;

  @BeforeEach
  void prepare() throws IOException {
    trial = new Trial();
    trial.placement = new Placement(UUID.randomUUID(), UUID.randomUUID(), null);
    opened.add(trial);
  }

  @AfterEach
  void tidy() throws Exception {
    for (AutoCloseable each : opened.reversed()) {
      each.close();
    }
  }

  @Test
  void anImageThatCannotBePulledIsNamedAtOnceAndThenFailsTheRun() {
    // Loopback, so that the node asks no registry.
    String image = "localhost:1/bot:typo";

    assertRefused(server("image=" + image), "image-not-pulled", image);
    assertThat(notes)
        .singleElement()
        .asString()
        .contains(image, "cannot be pulled", "waits up to 2s");
  }

  @Test
  void aTeamsImageNeedsTheOperatorsLeave() {
    trial.placement = new Placement(UUID.randomUUID(), UUID.randomUUID(), Cluster.image("sidecar"));

    assertRefused(server(), "image-not-permitted", Cluster.image("sidecar"));
    Sandbox sandbox =
        start(
            server("team_images=" + Cluster.REGISTRY + "/countersign"),
            "test -e /countersign/prepare && until [ -e /tmp/go ]; do sleep 0.1; done");
    await("the pod's status", () -> "Running".equals(rig.podOf(spec.run()).getStatus().getPhase()));
    Pod pod = rig.podOf(spec.run());
    String reported = pod.getStatus().getInitContainerStatuses().getFirst().getImageID();
    Cluster.exec(pod, "bot", "touch /tmp/go");
    assertThat(sandbox.await().succeeded()).isTrue();
    assertThat(reported).endsWith(sandbox.imageDigest().orElseThrow());
  }

  @Test
  void aPodThatNoNodeTakesSaysSo() {
    assertRefused(
        server("node_selector=countersign/test=nowhere"), "pod-unschedulable", "selector");
  }

  @Test
  void aRuntimeClassThatIsMissingIsNotDoneWithout() {
    assertRefused(
        server("runtime_class=" + Cluster.fresh("none")), "cluster-refused", "RuntimeClass");
  }

  @Test
  void aFullQuotaSaysSo() {
    Rig.Server server = server("quota=pods=1");
    Sandbox first = start(server, "sleep 600");

    assertThatThrownBy(() -> start(server, "true"))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo("quota-full"))
        .hasMessageContaining("limited: pods=1");
    first.stop();
    first.await();
    assertNothingIsLeft();
  }

  @Test
  void aStartThatWaitsCanBeGivenUp() throws Exception {
    Rig.Server server = server("node_selector=countersign/test=nowhere");
    FutureTask<Sandbox> starting = new FutureTask<>(() -> start(server, "true"));
    Thread thread = Thread.ofPlatform().start(starting);
    await("the wait", () -> !notes.isEmpty());

    thread.interrupt();

    assertThatThrownBy(starting::get).hasMessageContaining("The run was stopped.");
    assertNothingIsLeft();
  }

  @Test
  void anEvictedRunIsNoPassThoughItsCommandWouldExitWithZero() throws Exception {
    Sandbox sandbox = start(server(), "trap 'exit 0' TERM; echo up; sleep 600 & wait");
    trial.awaitOutput("up");

    assertThat(Cluster.CLIENT.pods().resource(rig.podOf(spec.run())).evict()).isTrue();

    assertThatThrownBy(sandbox::await)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo("pod-evicted"));
  }

  @Test
  void aContainerThatIsAddedEndsTheRun() {
    Sandbox sandbox = start(server(), "sleep 600");

    addMesh();

    assertThatThrownBy(sandbox::await)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo("container-injected"))
        .hasMessageContaining("mesh");
    assertNothingIsLeft();
  }

  @Test
  void aToleratedContainerThatNeverExitsHoldsNothingUp() {
    Sandbox sandbox =
        start(
            server("tolerated_container=mesh"),
            "until [ -e /tmp/go ]; do sleep 0.1; done; echo done > result");
    addMesh();
    await(
        "the mesh",
        () ->
            rig.podOf(spec.run()).getStatus().getEphemeralContainerStatuses().stream()
                .anyMatch(mesh -> mesh.getState().getRunning() != null));

    Cluster.exec(rig.podOf(spec.run()), "bot", "touch /tmp/go");

    assertThat(sandbox.await().succeeded()).isTrue();
    assertThat(trial.workspace.resolve("result")).hasContent("done");
    assertNothingIsLeft();
  }

  @Test
  void aCommitIsMadeAndSignedUnderAUserIdThatTheImageDoesNotKnow() {
    Trial.Outcome outcome =
        trial.run(
            server("user=1000770000"),
            "sh",
            "-ec",
            """
            id -u
            ssh-keygen -q -t ed25519 -N '' -f ~/key
            git init -q . && touch file && git add file
            git -c user.name=bot -c user.email=bot@example.org -c gpg.format=ssh -c user.signingkey=~/key commit -q -S -m signed
            git cat-file commit HEAD
            """);

    assertThat(outcome.out())
        .as("%s", outcome)
        .startsWith("1000770000\n")
        .contains("BEGIN SSH SIGNATURE");
  }

  @Test
  void anotherServerAdoptsARunWithItsWholeOutputAndItsFiles() throws Exception {
    Rig.Server first = server();
    Sandbox left =
        start(
            first,
            "echo before; until [ -e /tmp/go ]; do sleep 0.1; done; echo after; echo work > result; exit 3");
    trial.awaitOutput("before");
    left.leave();
    assertThatThrownBy(left::await).isInstanceOf(Refusal.class);
    first.close();
    Cluster.exec(rig.podOf(spec.run()), "bot", "touch /tmp/go");

    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    Ending ending =
        server().adopt(spec, (_, bytes) -> printed.writeBytes(bytes)).orElseThrow().await();

    assertThat(ending.exitCode()).isEqualTo(3);
    assertThat(printed.toString(UTF_8)).isEqualTo("before\nafter\n");
    assertThat(trial.workspace.resolve("result")).hasContent("work");
    assertNothingIsLeft();
  }

  @Test
  void anOrphanIsCollectedAndAPodThatWaitsForAdoptionIsNot() {
    Rig.Server server = server();
    Sandbox sandbox = start(server, "sleep 600");
    sandbox.leave();
    assertThatThrownBy(sandbox::await).isInstanceOf(Refusal.class);

    server.pods.collectOrphans();
    assertThat(pods()).hasSize(1);
    rig.forget(spec.run());
    server.pods.collectOrphans();

    assertNothingIsLeft();
    assertThat(server.adopt(spec, trial)).isEmpty();
  }

  @Test
  void aWarmPodIsUsedOnce() {
    Rig.Server server = server("warm_pods=1");
    start(server, "touch /tmp/used").await();
    await("a warm pod", () -> pods().size() == 1);
    String warm = pods().getFirst().getMetadata().getName();

    Sandbox second = start(server, "test ! -e /tmp/used && touch /tmp/used && sleep 1");
    assertThat(rig.podOf(spec.run()).getMetadata().getName()).isEqualTo(warm);
    assertThat(second.await().succeeded()).isTrue();

    assertThat(pods()).noneMatch(pod -> pod.getMetadata().getName().equals(warm));
    assertThat(start(server, "test ! -e /tmp/used").await().succeeded()).isTrue();
  }

  @Test
  void noBotStartsWhileAnotherPolicyLetsTheCanaryAnswer() {
    Rig.Server server = server();
    allowAll();

    assertRefused(server, "network-policy-ignored", "does not enforce policy");
  }

  @Test
  void aPolicyThatComesLateIsWaitedFor() throws Exception {
    Rig.Server server = server();
    NetworkPolicy hole = allowAll();
    String canary = "curl -s -m 1 %s:7081; echo $?".formatted(rig.gateway.getStatus().getPodIP());
    FutureTask<Trial.Outcome> run = new FutureTask<>(() -> trial.run(server, "sh", "-c", canary));
    Thread.ofPlatform().start(run);
    await(
        "the bot's container",
        () -> pods().stream().anyMatch(pod -> "Running".equals(pod.getStatus().getPhase())));

    Cluster.CLIENT.resource(hole).delete();

    assertThat(run.get().out()).as("curl's status for a timeout").isEqualTo("28\n");
  }

  @Test
  void aCanaryThatDoesNotListenProvesNothing() {
    assertRefused(server("canary_port=7082"), "canary-silent", "cannot prove");
  }

  private NetworkPolicy allowAll() {
    String namespace = rig.namespaceOf(trial.placement);
    Cluster.createNamespace(namespace);
    Cluster.run("kubectl", "label", "namespace", namespace, "countersign/installation=" + rig.name)
        .exits(0);
    return Cluster.allowAll(namespace);
  }

  private void addMesh() {
    Pod pod = rig.podOf(spec.run());
    Cluster.run(
            "kubectl",
            "debug",
            "-n",
            pod.getMetadata().getNamespace(),
            pod.getMetadata().getName(),
            "--container=mesh",
            "--profile=restricted",
            "--image=" + Cluster.image("bot"),
            "--",
            "sleep",
            "600")
        .exits(0);
  }

  private Rig.Server server(String... settings) {
    Rig.Server server = rig.server(settings);
    opened.add(server);
    return server;
  }

  private Sandbox start(Rig.Server server, String script) {
    spec = trial.spec("sh", "-c", script);
    return server.start(
        spec,
        new Output() {
          @Override
          public void write(Output.Stream stream, byte[] bytes) {
            trial.write(stream, bytes);
          }

          @Override
          public void note(String sentence) {
            notes.add(sentence);
          }
        });
  }

  private void assertRefused(Rig.Server server, String code, String words) {
    assertThatThrownBy(() -> start(server, "touch ran").await())
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).as("%s", refusal).isEqualTo(code))
        .hasMessageContaining(words);
    assertThat(trial.workspace.resolve("ran")).doesNotExist();
    assertNothingIsLeft();
  }

  private List<Pod> pods() {
    return Cluster.runPods(rig.name).stream()
        .filter(pod -> pod.getMetadata().getNamespace().equals(rig.namespaceOf(trial.placement)))
        .toList();
  }

  private void assertNothingIsLeft() {
    assertThat(pods()).isEmpty();
    assertThat(
            Cluster.run(
                    "kubectl",
                    "get",
                    "secrets,networkpolicies",
                    "-o",
                    "name",
                    "-l",
                    "countersign/pod",
                    "-n",
                    rig.namespaceOf(trial.placement))
                .exits(0)
                .out())
        .isEmpty();
  }
}
