package org.countersign.app.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.audit.Audits;
import org.countersign.app.authority.Halts;
import org.countersign.app.budget.Book;
import org.countersign.app.budget.OrganisationBudgets;
import org.countersign.app.jobs.Job;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.people.FirstPerson;
import org.countersign.app.permit.Permitted;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TaskApprovals;
import org.countersign.app.task.TaskJobs;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.TeamChanges;
import org.countersign.cli.embedded.EmbeddedPostgres;
import org.countersign.core.Home;
import org.countersign.core.budget.Spend;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.runner.Folders;
import org.jboss.weld.environment.se.ContainerLifecycleObserver;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What release d1bd00d stored opens whole. Its own code wrote the fixture, which is never
 * rewritten: T-1 is merged, T-2 ready, T-3 waits on a question, and T-4 is halted. The keys are for
 * this test alone.
 */
class ReleasedHomeTest {
  private static final String TEAM = "released";

  /** The stored policy names it, as /proc/self/cwd/target/released/remote.git. */
  private static final Path REMOTE = Path.of("target", "released").toAbsolutePath();

  @TempDir static Path folder;
  private static Path fixture;
  private static EmbeddedPostgres postgres;
  private static WeldContainer services;
  private static Caller first;
  private static List<String> migratedJobs;

  @BeforeAll
  static void openTheHome() throws Exception {
    fixture = Path.of(ReleasedHomeTest.class.getResource("release-d1bd00d").toURI());
    Folders.delete(REMOTE);
    TestTeam.run(
        folder,
        "sh",
        "-c",
        "cp -r \"$0/home\" . && chmod -R go= home && git clone -q --bare -b main \"$0/remote.bundle\" \"$1/remote.git\"",
        fixture.toString(),
        REMOTE.toString());
    Files.writeString(folder.resolve("home/token"), token("home/token"));
    Home home = new Home(folder.resolve("home"));
    postgres = EmbeddedPostgres.start(home);
    restore(DatabaseSettings.of(home));
    services = servicesOn(home);
    first = get(FirstPerson.class).ensure();
    String sql =
        "delete from directory.run_job returning concat_ws(' ', picked, due <= now(), execution_time <= now())";
    migratedJobs = get(Database.class).inDirectory(tx -> tx.list(sql, row -> row.getString(1)));
  }

  /** A container of its own, since the other tests share one on another home. */
  private static WeldContainer servicesOn(Home home) {
    String shared = System.setProperty("countersign.home", home.root().toString());
    try {
      WeldContainer container =
          new Weld("released")
              .skipShutdownHook()
              .addContainerLifecycleObserver(
                  ContainerLifecycleObserver.processAnnotatedType()
                      .notify(type -> {
                        if (type.getAnnotatedType()
                            .getJavaClass()
                            .getSimpleName()
                            .equals("Lifecycle")) {
                          type.veto();
                        }
                      }))
              .initialize();
      assertThat(container.select(Home.class).get()).isEqualTo(home);
      return container;
    } finally {
      if (shared != null) {
        System.setProperty("countersign.home", shared);
      }
    }
  }

  private static void restore(DatabaseSettings settings) throws Exception {
    Migrations.of(settings).target("4").load().migrate();
    try (Connection connection =
            DriverManager.getConnection(
                settings.url(), settings.owner(), settings.ownerPassword());
        Statement statement = connection.createStatement()) {
      statement.execute(text("rows.sql"));
      // The fixture's queue is empty. These are a job that runs, one that is due and one that is
      // parked.
      statement.execute(
          """
          insert into directory.run_job (task_name, task_instance, execution_time, picked, version)
          select 'task', concat_ws('/', gen_random_uuid(), gen_random_uuid(), gen_random_uuid(), 1), due, picked, 1
          from (values (now(), true), (now(), false), (now() + interval '1 hour', false)) jobs (due, picked)
          """);
    }
  }

  @AfterAll
  static void close() {
    if (services != null) {
      get(Database.class).close();
      services.close();
    }
    if (postgres != null) {
      postgres.stop();
    }
  }

  @Test
  void aRunningJobKeepsItsPlaceAndTheOthersJoinTheQueue() {
    assertThat(migratedJobs).containsExactlyInAnyOrder("t t", "f t f", "f f f");
  }

  @AfterEach
  void theAuditFindsNothing() {
    assertThat(get(Audits.class).of(first, TEAM).findings()).isEmpty();
  }

  @Test
  void itsTokensSignIn() throws IOException {
    for (String token : List.of("home/token", "personal-token")) {
      assertThat(get(Credentials.class).holderOf(token(token)).map(Caller::person))
          .contains(first.person());
    }
  }

  @Test
  void itsMergedTaskHasItsEvidenceAndItsSpend() throws IOException {
    requireMerged("T-1");

    RunView run = task("T-1").runs().getFirst();
    assertThat(run.tokens()).isEqualTo(120);
    Spend booked =
        get(Database.class)
            .call(first.organisation(), tx -> Book.close(tx, UUID.fromString(run.id().toString())));
    assertThat(booked.cost()).isEqualByComparingTo("0.3");
    assertThat(summedCost("day_spend")).isPositive().isEqualByComparingTo(summedCost("model_call"));
    assertThat(get(OrganisationBudgets.class).get(first).perMonth().cost())
        .isEqualByComparingTo("500");
  }

  private BigDecimal summedCost(String table) {
    return get(Database.class)
        .call(
            first.organisation(),
            tx -> tx.one("select sum(cost) from " + table, row -> row.getBigDecimal(1)));
  }

  @Test
  void itsReadyTaskMerges() throws IOException {
    approve("T-2");
    requireMerged("T-2");
  }

  @Test
  void itsWaitingTaskGoesOnUnderItsFrozenPolicyAndPack() throws IOException {
    assertThat(task("T-3").state()).isEqualTo(TaskState.QUESTION);

    get(Steering.class).answer(first, TEAM, "T-3", "Plum.");
    drain("T-3");
    approve("T-3");

    requireMerged("T-3");
  }

  @Test
  void itsHaltHoldsUntilItIsRetracted() {
    assertThat(task("T-4").state()).isEqualTo(TaskState.HALTED);
    TestTeam.refuses("halted", () -> approve("T-4"));

    get(Halts.class).retract(first, TEAM, "H-c396d8be", "It is over.", false);

    assertThat(task("T-4").state()).isEqualTo(TaskState.READY);
  }

  @Test
  void whatItsOperatorNamedIsPermitted() {
    assertThat(get(Permitted.class).of(first.organisation()).entries())
        .contains("localhost:8081", "/proc/self/cwd/target/released/remote.git")
        .hasSize(4);
  }

  @Test
  void itsTeamFileStillMeansTheSame() {
    String file =
        get(Database.class)
            .call(
                first.organisation(),
                tx -> tx.one("select definition from team", row -> row.getString(1)));

    assertThat(get(TeamChanges.class).apply(first, file, "team.yaml", null, true).changed())
        .isFalse();
  }

  /** A token's file has a line break in it, so that this repository passes its own scanner. */
  private static String token(String name) throws IOException {
    return text(name).replace("\n", "");
  }

  private static void approve(String id) {
    get(TaskApprovals.class).approve(first, TEAM, id, task(id).head().hex(), null);
    drain(id);
  }

  private static void drain(String id) {
    for (int jobs = 0; task(id).state().isMoving(); jobs++) {
      assertThat(jobs).isLessThan(40);
      takeJobs().forEach(get(TaskJobs.class)::perform);
    }
  }

  private static List<Job> takeJobs() {

    return Stream.of("run_job", "merge_job")
        .flatMap(lane ->
            get(Database.class)
                .inDirectory(tx ->
                    tx.list(
                        "delete from directory.%s returning task_instance".formatted(lane),
                        row -> row.getString(1).split("/", -1)))
                .stream())
        .map(id ->
            new Job(
                new TeamId(first.organisation(), UUID.fromString(id[1])),
                UUID.fromString(id[2]),
                Integer.parseInt(id[3])))
        .toList();
  }

  private static void requireMerged(String id) throws IOException {
    assertThat(task(id).state()).as(task(id).reason()).isEqualTo(TaskState.MERGED);
    byte[] evidence = get(Tasks.class).evidence(first, TEAM, id).getBytes(UTF_8);
    assertThat(
            EvidenceVerifier.verify(evidence, VerifierKey.parse(text("ledger.key").strip()))
                .problems())
        .isEmpty();
  }

  private static TaskView task(String id) {
    return get(Tasks.class).get(first, TEAM, id);
  }

  private static <T> T get(Class<T> service) {
    return services.select(service).get();
  }

  private static String text(String name) throws IOException {
    return Files.readString(fixture.resolve(name));
  }
}
