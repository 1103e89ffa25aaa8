package org.countersign.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.countersign.app.budget.Priced;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.jobs.Lease;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.app.sandbox.TeamSandboxes;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.HeldCalls;
import org.countersign.app.task.Services;
import org.countersign.app.task.TaskJobs;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInConnector;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Halt;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Ending;
import org.countersign.core.sandbox.KeptStorage;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.sandbox.StorageView;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.gateway.Gateway;
import org.countersign.kubernetes.Berth;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The server and a gateway of its own, which meet only in the database. */
@Timeout(120)
class TicketsTest {
  private static final String BRIEF = "Class: analysis\nObjective: Think.";

  private static Services.Own server;
  private static ScriptedPods pods;

  private final Gateway gateway = new Gateway(_ -> List.of());
  private volatile Duration ahead = Duration.ZERO;
  private final TicketDoors doors = newDoors();
  private TestTeam team;
  private ServerSocket host;
  private String id;
  private Job job;
  private CompletableFuture<Boolean> work;

  @BeforeAll
  static void start() {
    // Here the gateway works under the server's role. On the cluster it has its own.
    TestDatabase.asOwner(
        new UUID(0, 0),
        "grant insert, update on run_reading to "
            + DatabaseSettings.of(TestDatabase.home()).user());
    pods = new ScriptedPods(() -> get(StoredBerths.class));
    server = pods.serve();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void prepare(@TempDir Path folder) throws IOException {
    team = new TestTeam(folder);
    host = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    team.workerKeys.put("network", List.of(hostName()));
  }

  @AfterEach
  void tidy() throws IOException {
    doors.close();
    gateway.close();
    host.close();
  }

  @Test
  void aHaltCutsTheRunOffAndItsHostsStayOnRecord() throws Exception {
    team.apply();
    ScriptedPods.Pod pod = running();
    try (SocketChannel tunnel = tunnel(doors, pod)) {
      team.halt(Halt.Scope.TASK, id);

      assertThat(Channels.newInputStream(tunnel).read()).isEqualTo(-1);
    }
    assertThat(doors.doorOf(pod.berth.tokenHash())).isEmpty();
    assertThat(doors.serverOf(pod.berth.tokenHash())).isEmpty();
    assertThat(pod.ending.get().kind()).isEqualTo(Ending.Kind.STOPPED);
    assertThat(team.task(id).runs().getFirst().hosts())
        .extracting(RunView.Host::host)
        .containsExactly(hostName());
  }

  @Test
  void aRunThatCannotBeConfirmedIsCutOff() throws Exception {
    team.apply();
    ScriptedPods.Pod pod = running();
    try (SocketChannel tunnel = tunnel(doors, pod);
        Connection other = TestDatabase.database().connections().getConnection();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("lock table countersign.run_ticket");
      CompletableFuture<Integer> read = CompletableFuture.supplyAsync(() -> readFrom(tunnel));
      while (!read.isDone()) {
        ahead = ahead.plusSeconds(11);
        Thread.sleep(100);
      }
      assertThat(read.get()).isEqualTo(-1);
    }
    finish(pod);
  }

  @Test
  void aConnectorsCallWaitsThereAndIsSentAfterAYes() throws Exception {
    try (StandInConnector mail = StandInConnector.start(Priced.KEY)) {
      team.teamKeys.put("connectors", List.of(mail.entry("mail", "MAIL_KEY")));
      team.workerKeys.put("connectors", List.of("mail"));
      team.apply();
      get(SecretChanges.class).set(team.first, team.name, "MAIL_KEY", Priced.KEY);
      ScriptedPods.Pod pod = running();
      String body =
          Json.write(
              Map.of(
                  "id",
                  1,
                  "method",
                  "tools/call",
                  "params",
                  Map.of("name", StandInConnector.SENDS, "arguments", Map.of("to", "a"))));
      try (SocketChannel call =
          knock(
              doors,
              pod,
              "POST /mcp/mail HTTP/1.1\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
                  .formatted(body.length(), body))) {
        await(() -> !team.task(id).calls().isEmpty());
        assertThat(mail.sent()).isEmpty();
        get(HeldCalls.class).allow(team.first, team.name, team.task(id).calls().getFirst().id());

        assertThat(new String(Channels.newInputStream(call).readAllBytes(), UTF_8))
            .contains("Sent to a");
      }
      assertThat(pod.spec.environment().toString())
          .contains("/mcp/mail")
          .doesNotContain(Priced.KEY);
      finish(pod);
      assertThat(team.kinds(id)).containsSubsequence("call-allowed", "call-sent", "run-ended");
    }
  }

  @Test
  void aBudgetHoldsAndTheServerHearsOfIt() throws Exception {
    try (StandInModel model = StandInModel.start(Priced.KEY, _ -> Reply.text("ok"))) {
      Priced.apply(team, "anthropic", model, Map.of("per_run", Map.of("cost", 0.4)));
      ScriptedPods.Pod pod = running();

      assertThat(callModel(pod)).startsWith("HTTP/1.1 200");
      assertThat(callModel(pod)).contains("budget").doesNotStartWith("HTTP/1.1 200");
      finish(pod);

      assertThat(model.calls()).hasSize(1);
      assertThat(team.task(id).state()).isEqualTo(TaskState.LIMITED);
      assertThat(team.task(id).runs().getFirst().tokens()).isEqualTo(120);
    }
  }

  @Test
  void anEvictedRunBlocksItsTaskAndWhatItSpentStaysBooked() throws Exception {
    try (StandInModel model = StandInModel.start(Priced.KEY, _ -> Reply.text("ok"))) {
      Priced.apply(team, "anthropic", model, Map.of());
      ScriptedPods.Pod pod = running();
      assertThat(callModel(pod)).startsWith("HTTP/1.1 200");

      pod.ending.completeExceptionally(
          Refusal.unavailable("pod-evicted", "It was evicted: workspace full.", "Retry."));

      assertThat(work.get()).isTrue();
      TaskView task = team.task(id);
      assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
      assertThat(task.reason()).contains("evicted: workspace full");
      assertThat(task.runs())
          .singleElement()
          .matches(run -> run.status() == RunView.Status.FAILED && run.tokens() == 120);
    }
  }

  @Test
  void anotherGatewayGivesNoFreshUploadLimit() throws Exception {
    team.workerKeys.put("limits", Map.of("upload", "1KiB"));
    team.apply();
    ScriptedPods.Pod pod = running();
    assertThat(upload(doors, pod, 1000)).isEqualTo(1000);
    doors.left(pod.berth.tokenHash());

    try (TicketDoors other = newDoors()) {
      assertThat(upload(other, pod, 1000)).isZero();
    }
    finish(pod);
  }

  @Test
  void theDatabasesOwnerCannotGiveAPodAnotherRun() throws Exception {
    team.apply();
    ScriptedPods.Pod pod = running();
    Berth warm = new Berth(Sha256.hex("a warm pod " + id + pod.run), "runs");
    berths().open(warm);
    assertThat(doors.doorOf(warm.tokenHash())).isEmpty();

    team.asOwner(
        "update directory.berth set wrapped = (select wrapped from directory.berth where run_id = ?) where token_hash = ?",
        pod.run,
        warm.tokenHash());

    TestTeam.refuses("wrapped-value-altered", () -> doors.doorOf(warm.tokenHash()));
    finish(pod);
  }

  @Test
  void aSecondJobAdoptsTheRunAndTheFirstLeavesItAlone() throws Exception {
    team.apply();
    ScriptedPods.Pod pod = running();
    pod.print("before\n");
    await(() -> team.log(id, RunView.Kind.WORKER).contains("before"));
    CompletableFuture<Boolean> first = work;

    perform();
    assertThatThrownBy(first::get).hasCauseInstanceOf(JobAbandoned.class);
    await(pod::isAdopted);
    assertThat(pod.released).isFalse();
    tunnel(doors, pod).close();
    pod.print("after\n");
    finish(pod);

    assertThat(team.task(id).runs())
        .singleElement()
        .matches(run -> run.status() == RunView.Status.SUCCEEDED);
    assertThat(team.log(id, RunView.Kind.WORKER))
        .containsOnlyOnce("before")
        .containsOnlyOnce("after");
  }

  @Test
  void aBranchThatStartsAnewLeavesTheAdoptedOneAlone() throws Exception {
    team.apply();
    id = team.submit("Class: audit\nObjective: Look.");
    job = team.takeJobs().getFirst();
    perform();
    ScriptedPods.Pod first = pods.next();
    ScriptedPods.Pod second = pods.next();
    // A server that stopped between the two starts would leave the same.
    team.asOwner("delete from run_ticket where run_id = ?", second.spec.run());

    perform();
    await(first::isAdopted);
    pods.next().exit();
    finish(first);

    assertThat(team.task(id).runs())
        .extracting(RunView::status)
        .containsExactlyInAnyOrder(
            RunView.Status.SUCCEEDED, RunView.Status.SUCCEEDED, RunView.Status.LOST);
    assertThat(team.task(id).step()).isEqualTo("report");
  }

  @Test
  void twoReviewsSideBySideNeverShareARun() throws Exception {
    String flow =
        """
        {"loops": {"again": 1}, "steps": {
          "work": {"kind": "agent", "next": {"done": "gate"}},
          "gate": {"kind": "checks", "next": {"green": "both", "red": {"to": "work", "loop": "again"}}},
          "both": {"kind": "parallel",
            "steps": {"one": {"kind": "evaluator"}, "two": {"kind": "evaluator"}},
            "next": {"approve": "approval", "changes": {"to": "work", "loop": "again"}}},
          "approval": {"kind": "person", "next": {"approve": "merge", "changes": "work"}},
          "merge": {"kind": "publish", "next": {"changes": "work"}}}}
        """;
    team.teamKeys.put("flows", Map.of("twice", Json.read(flow, Map.class)));
    team.teamKeys.put("classes", Map.of("twice", Map.of("flow", "twice", "reviews", 2)));
    team.apply();
    id = team.submit("Class: twice\nPaths: a.md\nObjective: Write.");
    for (String step : List.of("work", "gate")) {
      job = team.takeJobs().getFirst();
      perform();
      ScriptedPods.Pod pod = pods.next();
      Files.writeString(mounted(pod, SandboxPaths.WORKSPACE).resolve("a.md"), step);
      finish(pod);
    }
    job = team.takeJobs().getFirst();
    perform();
    ScriptedPods.Pod first = pods.next();
    ScriptedPods.Pod second = pods.next();

    perform();

    await(() -> first.isAdopted() && second.isAdopted());
    second.exit();
    finish(first);
  }

  @Test
  void anAdoptedRunKeepsItsStorageUnlessThatWasCleared() throws Exception {
    team.workerKeys.put("sandbox", Map.of("storage", "own"));
    team.apply();
    TeamSandboxes sandboxes = get(TeamSandboxes.class);
    ScriptedPods.Pod first = running();
    perform();
    await(first::isAdopted);
    Files.writeString(storageOf(first).resolve("a"), "kept");
    finish(first);
    team.takeJobs();

    ScriptedPods.Pod second = running();
    assertThat(storageOf(second).resolve("a")).hasContent("kept");
    assertThat(TestDatabase.home().storage().resolve(job.team().team().toString())).doesNotExist();
    sandboxes.clear(team.first, team.name, new StorageView.Choice("coder", null, null));
    perform();
    await(second::isAdopted);
    finish(second);

    assertThat(sandboxes.storage(team.first, team.name).storage()).isEmpty();
    assertThat(team.task(id).flags().toString()).contains("it was cleared");
  }

  private static Path storageOf(ScriptedPods.Pod pod) {
    return mounted(pod, KeptStorage.PATH);
  }

  private static Path mounted(ScriptedPods.Pod pod, String target) {
    return pod.spec.mounts().stream()
        .filter(mount -> mount.target().equals(target))
        .findFirst()
        .orElseThrow()
        .source();
  }

  @Test
  void aResultThatCannotBeRecordedStaysInItsPod() throws Exception {
    team.apply();
    ScriptedPods.Pod pod = running();
    team.asOwner("alter table run add constraint refuses check (status = 'RUNNING') not valid");
    try {
      pod.exit();
      assertThatThrownBy(work::get).isInstanceOf(ExecutionException.class);
    } finally {
      team.asOwner("alter table run drop constraint refuses");
    }
    assertThat(pod.released).isFalse();

    perform();
    finish(pod);

    assertThat(team.task(id).runs())
        .extracting(RunView::status)
        .containsExactly(RunView.Status.SUCCEEDED);
  }

  @Test
  void aJobWithoutTheLeaseTakesNoPodOver() throws Exception {
    team.apply();
    ScriptedPods.Pod pod = running();
    Ticket ticket =
        TestDatabase.database()
            .call(
                team.first.organisation(),
                tx -> Tickets.read(tx, get(WrappingKeys.class), pod.run).orElseThrow());
    Lease stale = new Lease(ticket.team(), ticket.owner(), "", UUID.randomUUID());

    assertThatThrownBy(() ->
            TestDatabase.database()
                .run(
                    team.first.organisation(),
                    tx -> get(Tickets.class).takeOver(tx, stale, ticket.order())))
        .isInstanceOf(JobAbandoned.class);
    finish(pod);
  }

  @Test
  void aRunWhosePodIsGoneIsLostAndDoneAgain() throws Exception {
    team.apply();
    ScriptedPods.Pod lost = running();
    pods.lose(lost);

    perform();
    ScriptedPods.Pod again = pods.next();

    assertThat(doors.doorOf(lost.berth.tokenHash())).isEmpty();
    finish(again);
    assertThat(team.task(id).runs())
        .extracting(RunView::status)
        .containsExactly(RunView.Status.LOST, RunView.Status.SUCCEEDED);
  }

  @Test
  void aRunThatWasGivenMoreThanItWouldGetNowIsNotAdopted() throws Exception {
    team.apply();
    ScriptedPods.Pod wider = running();
    get(OrganisationCeilings.class).set(team.first, Ceiling.reaching(List.of(), List.of()));

    perform();
    finish(pods.next());

    assertThat(wider.isAdopted()).isFalse();
    assertThat(team.task(id).runs())
        .extracting(RunView::status)
        .containsExactly(RunView.Status.LOST, RunView.Status.SUCCEEDED);
  }

  @Test
  void aBerthIsClosedOnlyByItsServerAndLapsesWithoutOne() {
    StoredBerths first = berths();
    StoredBerths second = berths();
    UUID run = UUID.randomUUID();
    Berth berth = new Berth(Sha256.hex(run.toString()), "runs");
    first.open(berth);
    first.assign(berth, team.first.organisation(), run);
    TestDatabase.database().run(team.first.organisation(), tx -> second.takeOver(tx, run));
    assertThat(second.of(run)).contains(berth);

    assertThat(first.close(berth)).isFalse();
    String age =
        "update directory.berth set seen_at = now() - interval '31 minutes' where run_id = ?";
    team.asOwner(age, run);
    assertThat(second.renew(Set.of(berth))).contains(berth);
    team.asOwner(age, run);
    assertThat(first.renew(Set.of(berth))).doesNotContain(berth);
  }

  private static StoredBerths berths() {
    return new StoredBerths(TestDatabase.database(), new WrappingKeys(TestDatabase.home()));
  }

  private TicketDoors newDoors() {
    InstantSource time = () -> Instant.now().plus(ahead);
    return new TicketDoors(
        TestDatabase.database(),
        new WrappingKeys(TestDatabase.home()),
        gateway,
        time.withZone(ZoneOffset.UTC));
  }

  private String hostName() {
    return "127.0.0.1:" + host.getLocalPort();
  }

  private ScriptedPods.Pod running() throws InterruptedException {
    id = team.submit(BRIEF);
    job = team.takeJobs().getFirst();
    perform();
    return pods.next();
  }

  private void perform() {
    work =
        CompletableFuture.supplyAsync(
            () -> get(TaskJobs.class).perform(job), task -> Thread.ofPlatform().start(task));
  }

  private void finish(ScriptedPods.Pod pod) throws Exception {
    pod.exit();
    assertThat(work.get()).isTrue();
    assertThat(pod.released).isTrue();
  }

  private static SocketChannel knock(TicketDoors at, ScriptedPods.Pod pod, String request)
      throws IOException {
    SocketChannel channel =
        SocketChannel.open(
            UnixDomainSocketAddress.of(at.doorOf(pod.berth.tokenHash()).orElseThrow()));
    channel.write(UTF_8.encode(request));
    return channel;
  }

  private SocketChannel tunnel(TicketDoors at, ScriptedPods.Pod pod) throws IOException {
    String granted = "HTTP/1.1 200 Connection established\r\n\r\n";
    SocketChannel channel = knock(at, pod, "CONNECT " + hostName() + " HTTP/1.1\r\n\r\n");
    assertThat(new String(Channels.newInputStream(channel).readNBytes(granted.length()), UTF_8))
        .isEqualTo(granted);
    return channel;
  }

  /** Returns how many bytes arrived. */
  private int upload(TicketDoors at, ScriptedPods.Pod pod, int bytes) throws IOException {
    try (SocketChannel tunnel = tunnel(at, pod);
        Socket far = host.accept()) {
      tunnel.write(UTF_8.encode("x".repeat(bytes)));
      tunnel.shutdownOutput();
      return far.getInputStream().readAllBytes().length;
    }
  }

  private String callModel(ScriptedPods.Pod pod) throws IOException {
    String body = "{\"model\": \"m\", \"max_tokens\": 20}";
    try (SocketChannel call =
        knock(
            doors,
            pod,
            "POST /v1/messages HTTP/1.1\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(body.length(), body))) {
      return new String(Channels.newInputStream(call).readAllBytes(), UTF_8);
    }
  }

  private static int readFrom(SocketChannel channel) {
    try {
      return Channels.newInputStream(channel).read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(20);
    }
  }
}
