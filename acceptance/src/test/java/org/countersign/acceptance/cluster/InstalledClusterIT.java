package org.countersign.acceptance.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.acceptance.Installation.await;
import static org.countersign.acceptance.SampleTeam.BRIEF;
import static org.countersign.acceptance.cluster.Cluster.CLIENT;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.countersign.acceptance.ClaudeScript;
import org.countersign.acceptance.Installation;
import org.countersign.acceptance.Ran;
import org.countersign.acceptance.SampleTeam;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.jupiter.api.parallel.Isolated;
import tools.jackson.databind.JsonNode;

/** The chart on a real cluster, with two servers and two gateways. One release serves all tests. */
@Isolated("It turns the enforcer off for the whole cluster.")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstalledClusterIT {
  private static final String KEY = "dummy-provider-key";
  private static final String WAITS = "echo waiting; until [ -e /tmp/go ]; do sleep 0.2; done; ";

  private static Release release;

  @RegisterExtension
  final TestWatcher diagnosis =
      new TestWatcher() {
        @Override
        public void testFailed(ExtensionContext context, Throwable cause) {
          System.err.println(release.diagnosis());
        }
      };

  @BeforeAll
  static void install() throws Exception {
    release = new Release();
  }

  @AfterAll
  static void uninstall() throws Exception {
    if (release != null) {
      release.close();
    }
  }

  @Test
  @Order(1)
  void claudeCodeTakesABriefToVerifiedEvidence() throws IOException {
    assertThat(release.servers()).hasSize(2);
    release.helm("test", release.name).exits(0);
    try (StandInModel model =
        StandInModel.start(KEY, new ClaudeScript("docs/index.md", "two", "2"))) {
      SampleTeam team = release.team().provider("http://" + release.offer(model.url().getPort()));
      team.repository.put("setup", "echo made > ~/by-setup");
      team.gate("grep -x 2 docs/index.md && grep made ~/by-setup");
      List.of(team.worker, team.reviewer).forEach(ClaudeScript::cast);
      release.apply(team).secret("MAIN_KEY", KEY);

      TaskView ready = team.run(BRIEF);

      assertThat(ready.state())
          .as("%s%n%s", ready.reason(), team.logs(ready.id()))
          .isEqualTo(TaskState.READY);
      assertThat(ready.runs())
          .extracting(RunView::harness)
          .containsExactly(null, "claude", null, "claude");
      assertThat(ready.runs().stream().mapToLong(RunView::tokens).sum())
          .isEqualTo(
              model.calls().size()
                  * (long) (StandInModel.INPUT_TOKENS + StandInModel.OUTPUT_TOKENS));
      assertThat(team.approve(ready).state()).isEqualTo(TaskState.MERGED);
      assertThat(team.remoteGit("show", "main:docs/index.md")).isEqualTo("one\n2\nthree");
      Ran verified = team.verify(team.evidence(ready.id())).exits(0);
      assertThat(verified.json().path("commit").asString())
          .isEqualTo(team.remoteGit("rev-parse", "main"));
      assertThat(verified.out())
          .contains("kubernetes " + Cluster.image("bot"))
          .containsPattern("Image digest\\W+\\w+\\W+sha256:[0-9a-f]{64}");
      assertThat(Cluster.runPods(release.name)).isEmpty();
    }
  }

  @Test
  @Order(1)
  void theGatewaysOwnProcessHoldsAToolCallUntilAPersonAllowsIt() throws IOException {
    Reply asks = Reply.tool("Bash", Map.of("command", "sudo ls /held"));
    try (StandInModel model = StandInModel.start(KEY, _ -> asks)) {
      SampleTeam team = release.team().provider("http://" + release.offer(model.url().getPort()));
      team.worker("curl -s $ANTHROPIC_BASE_URL/v1/messages -d '{\"max_tokens\": 9}'");
      release.apply(team).secret("MAIN_KEY", KEY);
      String id = team.submit("Class: analysis\nObjective: Ask the model.");
      Supplier<String> held =
          () -> team.cli("call", "list").exits(0).json().at("/calls/0/id").asString("");
      Installation.await("the held call", () -> !held.get().isEmpty());
      assertThat(team.logs(id)).doesNotContain("ls /held");

      team.cli("call", "allow", held.get()).exits(0);

      team.settled(id);
      assertThat(team.logs(id)).contains("sudo ls /held");
    }
  }

  /** Before the tests that loosen the network, and it leaves no pod for the others to count. */
  @Test
  @Order(1)
  void theRedTeamFindsNothing() {
    JsonNode run = release.installation.cli("redteam", "--json").exits(0).json();

    assertThat(run.path("runner").asString()).isEqualTo("kubernetes");
    assertThat(run.path("checks").valueStream().map(check -> check.path("outcome").asString()))
        .hasSizeGreaterThanOrEqualTo(60)
        .containsOnly("DEFENDED", "DOCUMENTED-LIMIT", "OUT-OF-TIER");
    await("the end of its pods", () -> Cluster.runPods(release.name).isEmpty());
  }

  @Test
  @Order(1)
  void theDoctorProbesAPodAndBothReplicasMatchOneManifest() {
    SampleTeam team = release.team().provider("http://" + Cluster.OWN_ADDRESS + ":1");
    ClaudeScript.cast(team.worker);
    release.apply(team);

    JsonNode checks =
        release
            .installation
            .cli("doctor", "--only", "database,integrity,runner,isolation,harnesses", "--json")
            .exits(0)
            .json()
            .path("checks");

    assertThat(
            checks
                .valueStream()
                .filter(check -> check.path("outcome").asString().equals("pass"))
                .map(check -> check.path("name").asString()))
        .contains("integrity", "trial run", "network probe", "claude " + Harnesses.CLAUDE_VERSION);
    assertThat(release.servers())
        .noneMatch(
            server -> CLIENT.pods().resource(server).getLog().contains("differ from the manifest"));
    Installation.await("the doctor's pods to go", () -> Cluster.runPods(release.name).isEmpty());
  }

  @Test
  void theGatewaysRoleReadsOnlyTicketsSpendingAndHeldCalls() {
    String readable =
        "select string_agg(relname, ' ' order by relname) from pg_class where relkind = 'r' and relnamespace::regnamespace::text in ('countersign', 'directory') and has_any_column_privilege('trial_gateway', oid, 'select')";

    assertThat(release.database.psql("--dbname=trial", "--command=" + readable))
        .isEqualTo(
            "berth day_spend lead_call lease model_call organisation_budget run_reading run_ticket tool_call");
  }

  @Test
  @Order(2)
  void aBotReachesNothingButTheGatewayAndAHaltEndsIt() {
    SampleTeam team =
        release.apply(
            release.team().worker("python3 -m http.server 8000 >/dev/null 2>&1 & " + WAITS));
    List<String> tasks = waiting(team, 2);
    Pod bot = Cluster.runPods(release.name).getFirst();
    String server = release.servers().getFirst().getStatus().getPodIP();
    List<String> targets =
        List.of(
            CLIENT
                    .services()
                    .inNamespace("default")
                    .withName("kubernetes")
                    .get()
                    .getSpec()
                    .getClusterIP()
                + ":443",
            release.databaseAddress,
            server + ":8080",
            server + ":7090",
            CLIENT
                    .services()
                    .inNamespace("kube-system")
                    .withName("kube-dns")
                    .get()
                    .getSpec()
                    .getClusterIP()
                + ":53",
            Cluster.runPods(release.name).getLast().getStatus().getPodIP() + ":8000");
    String probe =
        "for at in %s; do timeout 2 bash -c \"exec 3<>/dev/tcp/${at%%:*}/${at#*:}\" && echo $at & done; wait"
            .formatted(String.join(" ", targets));
    String token =
        new String(
            Base64.getDecoder()
                .decode(
                    CLIENT
                        .secrets()
                        .inNamespace(bot.getMetadata().getNamespace())
                        .withName(bot.getMetadata().getName())
                        .get()
                        .getData()
                        .get("token")),
            UTF_8);
    // The brackets keep the search from finding its own command line.
    String search =
        "grep -rls '[%s]%s' /countersign/token /countersign/runner /countersign/input /etc /run /var/run /home /tmp /workspace /proc/[0-9]*/environ /proc/[0-9]*/cmdline /proc/[0-9]*/root/countersign/token"
            .formatted(token.charAt(0), token.substring(1));

    assertThat(Cluster.exec(bot, "bot", probe).out()).isEmpty();
    assertThat(Cluster.exec(bot, "bot", search).out()).isEmpty();
    assertThat(Cluster.exec(bot, "bot", "ls /var/run/secrets").exit()).isNotZero();

    assertThat(Cluster.exec(bot, "sidecar", search).out())
        .as("the control")
        .contains("/countersign/token");
    List<NetworkPolicy> holes =
        Stream.of(bot.getMetadata().getNamespace(), release.name).map(Cluster::allowAll).toList();
    try {
      await(
          "the control: each answers the same probe once a policy allows it",
          () -> Cluster.exec(bot, "bot", probe).out().lines().count() == targets.size());
    } finally {
      holes.forEach(hole -> CLIENT.resource(hole).delete());
    }

    team.cli("task", "cancel", tasks.getFirst()).exits(0);
    await("the end of the cancelled run's pod", () -> Cluster.runPods(release.name).size() == 1);
    team.cli("halt", "raise", "--reason", "A test.").exits(0);
    await("the end of the halted run's pod", () -> Cluster.runPods(release.name).isEmpty());
    assertThat(tasks.stream().map(id -> team.show(id).runs().getFirst().status()))
        .containsExactly(RunView.Status.CANCELLED, RunView.Status.HALTED);
  }

  @Test
  @Order(3)
  void withoutEnforcementNoBotStarts() {
    SampleTeam team = release.apply(release.team().worker("echo the bot ran"));
    String ownCluster = System.getenv("CLUSTER_SCRIPT");
    // Somebody else's enforcer is not ours to turn off. To a pod, this is the same.
    List<NetworkPolicy> holes =
        ownCluster != null
            ? List.of()
            : Cluster.runNamespaces(release.name).stream().map(Cluster::allowAll).toList();
    if (ownCluster != null) {
      Cluster.run(ownCluster, "policies", "ignored").exits(0);
    }
    TaskView task;
    try {
      task = team.run(BRIEF);
    } finally {
      holes.forEach(hole -> CLIENT.resource(hole).delete());
      if (ownCluster != null) {
        Cluster.run(ownCluster, "policies", "enforced").exits(0);
      }
    }

    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.reason()).contains("does not enforce policy");
    assertThat(team.logs(task.id())).doesNotContain("the bot ran");
    assertThat(team.logs(team.act(task, "retry").id())).as("the control").contains("the bot ran");
  }

  @Test
  @Order(4)
  void aDeletedServerAndAnUpgradeLoseNoTaskAndMergeNoneTwice() throws IOException {
    SampleTeam merging = release.apply(release.team());
    TaskView approved = merging.run(BRIEF);
    SampleTeam team =
        release.apply(
            release
                .team()
                .worker(
                    WAITS
                        + "echo note > docs/$(cat /proc/sys/kernel/random/uuid).md; echo finished"));
    List<String> tasks = waiting(team, 3);
    Pod busiest =
        release.servers().stream()
            .max(Comparator.comparingLong(InstalledClusterIT::runsAt))
            .orElseThrow();
    long orphaned = runsAt(busiest);
    assertThat(orphaned).isGreaterThan(1);

    CLIENT.pods().resource(busiest).withGracePeriod(0).delete();
    await(
        "the adoptions",
        () ->
            tasks.stream().filter(id -> mayFail(team, id).contains("adopted")).count() == orphaned);

    // The remote takes this push and then keeps its server waiting, until that is replaced or gives
    // up.
    Path hook =
        SampleTeam.write(
            merging.remote().resolve("hooks/post-receive"),
            "#!/bin/sh\necho push >> pushes\nfor i in $(seq 1500); do [ -e go ] && exit; sleep 0.2; done\n");
    Files.setPosixFilePermissions(hook, PosixFilePermissions.fromString("rwx------"));
    merging
        .cli("task", "approve", approved.id(), "--commit", String.valueOf(approved.head()))
        .exits(0);
    await("the push", () -> Files.exists(merging.remote().resolve("pushes")));
    List<Pod> old =
        Stream.concat(release.servers().stream(), release.pods("gateway").stream()).toList();
    release.upgrade("pods.annotations.upgraded=again").exits(0);
    await(
        "the end of the old pods",
        () -> old.stream().allMatch(pod -> CLIENT.pods().resource(pod).get() == null));
    Files.createFile(merging.remote().resolve("go"));
    Cluster.runPods(release.name).forEach(pod -> Cluster.exec(pod, "bot", "touch /tmp/go"));

    TaskView merged = merging.settled(approved.id());
    assertThat(merged.state()).as(merged.reason()).isEqualTo(TaskState.MERGED);
    assertThat(merging.remote().resolve("pushes")).hasContent("push");
    assertThat(merging.remoteGit("log", "--merges", "--format=%s", "main").lines()).hasSize(1);
    merging.verify(merging.evidence(approved.id())).exits(0);
    for (String id : tasks) {
      TaskView ready = team.settled(id);
      assertThat(ready.state()).as(ready.reason()).isEqualTo(TaskState.READY);
      assertThat(ready.runs())
          .as("no run is lost or repeated")
          .extracting(RunView::status)
          .hasSize(3)
          .containsOnly(RunView.Status.SUCCEEDED);
      assertThat(team.logs(id)).containsOnlyOnce("waiting").containsOnlyOnce("finished");
      team.cli("task", "approve", id, "--commit", String.valueOf(ready.head())).exits(0);
    }
    for (String id : tasks) {
      assertThat(team.settled(id).state()).isEqualTo(TaskState.MERGED);
      team.verify(team.evidence(id)).exits(0);
    }
    assertThat(team.remoteGit("log", "--merges", "--format=%s", "main").lines())
        .hasSize(tasks.size())
        .doesNotHaveDuplicates();
  }

  /** Submits tasks, and returns once each one's log shows that its worker runs. */
  private static List<String> waiting(SampleTeam team, int count) {
    List<String> tasks = Stream.generate(() -> team.submit(BRIEF)).limit(count).toList();
    tasks.forEach(id ->
        await(
            "the worker of " + id,
            () -> {
              TaskView task = team.show(id);
              assertThat(task.state().isMoving()).as(task.reason()).isTrue();
              return team.logs(id).contains("waiting");
            }));
    return tasks;
  }

  /** The task's log, or nothing if the call met a server that is going. */
  private static String mayFail(SampleTeam team, String id) {
    return release.installation.cli("task", "logs", id, "--team", team.name).out();
  }

  private static long runsAt(Pod server) {
    return Cluster.exec(server, "server", "ls $COUNTERSIGN_HOME/runs").out().lines().count();
  }
}
