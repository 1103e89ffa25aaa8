package org.countersign.app.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.countersign.app.authority.Inbox;
import org.countersign.app.guard.GuardTerms;
import org.countersign.app.guard.RunGuard;
import org.countersign.app.jobs.Job;
import org.countersign.app.jobs.JobAbandoned;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.store.Tx;
import org.countersign.app.task.HeldCalls;
import org.countersign.app.task.Services;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TaskJobs;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestClock;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.connector.ToolState;
import org.countersign.core.guard.CallView;
import org.countersign.core.guard.CallView.State;
import org.countersign.core.guard.ConnectorCall;
import org.countersign.core.guard.ShownCall;
import org.countersign.core.guard.ToolCall;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.request.InboxItem;
import org.countersign.core.task.TaskFilter;
import org.countersign.core.task.TaskLine;
import org.countersign.gateway.Guard;
import org.countersign.gateway.Ruling;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A run's guard and the server, which meet only in the database. No command here is ever run. */
@Timeout(120)
class HeldCallsTest {
  private static final String TOKEN = "gh" + "p_" + "x7Kq2LmZ9vB4nT6yR1cW8dF3hJ5sA0gE7uPi";

  private static Services.Own server;
  private static ScriptedPods pods;

  private final HeldCalls calls = get(HeldCalls.class);
  private TestTeam team;
  private String id;
  private Job job;
  private ScriptedPods.Pod pod;
  private Thread work;
  private Guard guard;

  @BeforeAll
  static void start() {
    pods = new ScriptedPods(() -> get(StoredBerths.class));
    server = pods.serve();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void run(@TempDir Path folder) throws InterruptedException {
    team = new TestTeam(folder);
    team.teamKeys.put("denied_commands", List.of("terraform apply"));
    team.apply();
    id = team.submit("Class: analysis\nObjective: Think.");
    job = team.takeJobs().getFirst();
    work = Thread.ofPlatform().start(this::perform);
    pod = pods.next();
    guard = newGuard(tx -> Tickets.pin(tx, pod.run));
  }

  @AfterEach
  void end() throws InterruptedException {
    pod.exit();
    work.join();
  }

  @Test
  void anApproversYesIsForOneCallAndTheLedgerHasNoneOfIt() throws Exception {
    Caller member = team.join(TeamRole.MEMBER);
    assertThat(guard.judge(shell("make test"))).isEqualTo(Ruling.ALLOWED);
    CompletableFuture<Ruling.Final> outcome = hold("sudo ls quince\u200b");
    CallView call = waiting();

    assertThat(call.call().arguments())
        .containsExactly(new ShownCall.Argument("command", "sudo ls quince\\u200b"));
    assertThat(call.expiresAt()).isBefore(call.askedAt().plus(Duration.ofMinutes(15)));
    assertThat(get(Inbox.class).of(team.first).items())
        .extracting(InboxItem::need)
        .containsExactly(InboxItem.Need.DECIDE_CALL);
    assertThat(get(Inbox.class).of(member).items()).isEmpty();
    assertThat(get(Tasks.class).lines(member, team.name, TaskFilter.ALL, 5))
        .allMatch(TaskLine::callWaits);
    refuses("role-missing", () -> calls.allow(member, team.name, call.id()));
    refuses("call-unknown", () -> calls.allow(team.first, team.name, "TC-"));
    await(() -> pod.extraTime.isPositive());
    assertThat(outcome).isNotDone();

    calls.allow(team.first, team.name, call.id().toUpperCase(Locale.ROOT));

    assertThat(outcome.get()).isEqualTo(Ruling.ALLOWED);
    refuses("call-closed", () -> calls.deny(team.first, team.name, call.id()));
    CompletableFuture<Ruling.Final> again = hold("sudo ls quince\u200b");
    calls.deny(member, team.name, waiting().id());
    assertThat(again.get()).isInstanceOf(Ruling.Denied.class);
    assertThat(deniedBy("sudo ls quince\u200b")).isEqualTo("already-denied");
    end();
    assertThat(kinds())
        .containsExactly("call-held", "call-allowed", "call-held", "call-denied", "call-denied");
    assertThat(count("ledger_entry where position('quince' in entry) > 0")).isZero();
    assertThat(count("tool_call where position('quince' in wrapped) > 0")).isZero();
  }

  @Test
  void aRuleDeniesAtOnceAndTheTextGoesWithTheTask() {
    assertThat(deniedBy("terraform apply")).isEqualTo("denied-command");
    assertThat(deniedBy("echo " + TOKEN + " > a")).isEqualTo("secret");
    assertThat(deniedBy("sudo ls " + "a".repeat(ShownCall.LONGEST))).isEqualTo("too-long");
    await(() -> team.task(id).calls().size() == 3);

    assertThat(team.task(id).calls())
        .extracting(call -> call.call().arguments().size())
        .containsExactly(1, 0, 0);
    CompletableFuture<Ruling.Final> outcome = hold("sudo ls");
    get(Steering.class).cancel(team.first, team.name, id);

    assertThat(outcome.join()).isInstanceOf(Ruling.Denied.class);
    assertThat(team.task(id).calls())
        .extracting(CallView::state)
        .containsExactly(State.DENIED, State.DENIED, State.DENIED, State.WITHDRAWN);
    assertThat(count("tool_call where wrapped is not null")).isZero();
    assertThatThrownBy(() -> guard.judge(shell("sudo ls"))).hasMessage("The run is over.");
  }

  @Test
  void silenceIsANoAndSoIsAHalt() throws Exception {
    CompletableFuture<Ruling.Final> unheard = hold("sudo ls");
    String first = waiting().id();
    TestClock.advance(Thread.currentThread(), GuardTerms.PATIENCE);
    try {
      refuses("call-closed", () -> calls.allow(team.first, team.name, first));
    } finally {
      TestClock.advance(Thread.currentThread(), GuardTerms.PATIENCE.negated());
    }
    hold("sudo id").cancel(false);
    await(() -> kinds().contains("call-withdrawn"));
    TestClock.advance(work, GuardTerms.PATIENCE);
    assertThat(unheard.get()).isInstanceOf(Ruling.Denied.class);
    assertThat(team.task(id).calls())
        .extracting(CallView::state)
        .containsExactly(State.EXPIRED, State.WITHDRAWN);

    TestClock.advance(work, GuardTerms.PATIENCE.negated());
    CompletableFuture<Ruling.Final> halted = hold("sudo ls");
    String last = waiting().id();
    team.halt(Halt.Scope.TASK, id);

    assertThat(halted.get()).isInstanceOf(Ruling.Denied.class);
    refuses("halted", () -> calls.allow(team.first, team.name, last));
    assertThat(calls.waiting(team.first, team.name).calls()).isEmpty();
  }

  @Test
  void aRunFloodsNeitherPeopleNorTheLedger() throws Exception {
    for (int i = 0; i < 10; i++) {
      var _ = hold("sudo ls " + i);
    }
    guard = newGuard(_ -> true);
    for (int i = 0; i < 22; i++) {
      assertThat(deniedBy("sudo id")).isEqualTo("too-many-holds");
    }
    assertThat(deniedBy("terraform apply")).isEqualTo("denied-command");
    end();

    assertThat(kinds()).filteredOn("call-denied"::equals).hasSize(21);
    assertThat(kinds()).filteredOn("call-withdrawn"::equals).hasSize(10);
  }

  @Test
  void theDatabasesOwnerCanNeitherAllowACallNorSwapItsText() {
    CompletableFuture<Ruling.Final> harmless = hold("sudo true");
    CallView allowed = waiting();
    calls.allow(team.first, team.name, allowed.id());
    assertThat(harmless.join()).isEqualTo(Ruling.ALLOWED);
    CompletableFuture<Ruling.Final> other = hold("sudo ls");
    String target = waiting().id();
    String copy =
        "update tool_call set (%1$s) = (select %1$s from tool_call where id = ?) where id = ?";

    team.asOwner(copy.formatted("digest, wrapped"), allowed.id(), target);
    assertThat(waiting().call()).isNull();
    refuses("call-altered", () -> calls.allow(team.first, team.name, target));
    team.asOwner(copy.formatted("state, leave_key_id, leave_seal"), allowed.id(), target);

    assertThatThrownBy(other::join).hasCauseInstanceOf(Refusal.class);
  }

  /** The test database has no third role, so for a moment the server's has the gateway's grants. */
  @Test
  void theGatewaysRoleCanAskAndHearButNotAnswer() throws Exception {
    end();
    String role = DatabaseSettings.of(TestDatabase.home()).user();
    String grants;
    try (InputStream script = getClass().getResourceAsStream("/db/gateway-role.sql")) {
      grants = new String(script.readAllBytes(), UTF_8).replace("${gateway_role}", role);
    }
    team.asOwner("revoke all on tool_call from " + role);
    try {
      team.asOwner(grants.substring(grants.indexOf("-- It asks about a tool call")));
      guard =
          new RunGuard(
              TestDatabase.database(),
              get(WrappingKeys.class),
              Clock.systemUTC(),
              new RunGuard.Run(team.first.organisation(), pod.run, SecretMask.NONE, _ -> true),
              List.of(),
              GuardTerms.NONE);
      CompletableFuture<Ruling.Final> outcome = hold("sudo ls");
      assertThatThrownBy(() ->
              TestDatabase.database()
                  .run(
                      team.first.organisation(),
                      tx -> tx.update("update tool_call set state = 'ALLOWED'")))
          .hasStackTraceContaining("permission denied");
      team.asOwner("update tool_call set state = 'DENIED'");

      assertThat(outcome.get())
          .isEqualTo(
              new Ruling.Denied("privilege-escalation", "A person was asked, and denied it."));
      await(() -> team.asOwner("update tool_call set abandoned = true where abandoned") == 1);
      GivenConnector mail = new GivenConnector("mail", false, List.of(), Map.of(), List.of(), true);
      Guard.Hearing hearing =
          guard.hear(
              new ConnectorCall(mail, "send", ToolState.ACTS, Json.MAPPER.createObjectNode()));
      ((Ruling.Held) hearing.ruling()).outcome().cancel(false);
      assertThat(hearing.send().getAsBoolean()).isTrue();
      assertThat(hearing.send().getAsBoolean()).as("a second time").isFalse();
    } finally {
      team.asOwner(
          "revoke all on tool_call from %1$s; grant select, insert, update on tool_call to %1$s"
              .formatted(role));
    }
  }

  private void perform() {
    try {
      var _ = get(TaskJobs.class).perform(job);
    } catch (JobAbandoned stopped) {
      // By a halt or a cancel, which the test looks at in the task.
    }
  }

  private Guard newGuard(Predicate<Tx> goesOn) {
    WrappingKeys keys = get(WrappingKeys.class);
    Database database = TestDatabase.database();
    return database
        .call(team.first.organisation(), tx -> Tickets.read(tx, keys, pod.run).orElseThrow())
        .guard(database, keys, Clock.systemUTC(), SecretMask.NONE, goesOn);
  }

  private static ToolCall shell(String command) {
    return new ToolCall("Bash", Json.write(Map.of("command", command)));
  }

  private CompletableFuture<Ruling.Final> hold(String command) {
    return ((Ruling.Held) guard.judge(shell(command))).outcome();
  }

  private String deniedBy(String command) {
    return ((Ruling.Denied) guard.judge(shell(command))).rule();
  }

  private CallView waiting() {
    await(() -> !calls.waiting(team.first, team.name).calls().isEmpty());
    return calls.waiting(team.first, team.name).calls().getFirst();
  }

  private List<String> kinds() {
    return team.kinds(id).stream().filter(kind -> kind.startsWith("call-")).toList();
  }

  private long count(String rows) {
    return TestDatabase.database()
        .call(
            team.first.organisation(),
            tx -> tx.one("select count(*) from " + rows, row -> row.getLong(1)));
  }

  private static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(Thread.interrupted()).isFalse();
      LockSupport.parkNanos(20_000_000);
    }
  }
}
