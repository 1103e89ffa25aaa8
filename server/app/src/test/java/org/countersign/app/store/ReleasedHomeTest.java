package org.countersign.app.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.countersign.app.audit.Audits;
import org.countersign.app.authority.Halts;
import org.countersign.app.budget.Book;
import org.countersign.app.budget.OrganisationBudgets;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.permit.Permitted;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.TeamChanges;
import org.countersign.core.budget.Spend;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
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
  private static final String TEAM = ReleasedHome.TEAM;

  /**
   * The fixture's queue is empty. These are a job that runs, one that is due and one that is
   * parked.
   */
  private static final String JOBS =
      """
      insert into directory.run_job (task_name, task_instance, execution_time, picked, version)
      select 'task', concat_ws('/', gen_random_uuid(), gen_random_uuid(), gen_random_uuid(), 1), due, picked, 1
      from (values (now(), true), (now(), false), (now() + interval '1 hour', false)) jobs (due, picked)
      """;

  private static ReleasedHome home;
  private static Caller first;
  private static List<String> migratedJobs;

  @BeforeAll
  static void openTheHome(@TempDir Path folder) throws Exception {
    home = new ReleasedHome("release-d1bd00d", "released");
    home.open(folder, "4", home.text("rows.sql") + JOBS);
    first = home.first();
    String sql =
        "delete from directory.run_job returning concat_ws(' ', picked, due <= now(), execution_time <= now())";
    migratedJobs = get(Database.class).inDirectory(tx -> tx.list(sql, row -> row.getString(1)));
  }

  @AfterAll
  static void close() {
    home.close();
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
      assertThat(get(Credentials.class).holderOf(home.token(token)).map(Caller::person))
          .contains(first.person());
    }
  }

  @Test
  void itsMergedTaskHasItsEvidenceAndItsSpend() throws IOException {
    home.requireMerged("T-1");

    RunView run = home.task("T-1").runs().getFirst();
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
    home.approve("T-2");
    home.requireMerged("T-2");
  }

  @Test
  void itsWaitingTaskGoesOnUnderItsFrozenPolicyAndPack() throws IOException {
    assertThat(home.task("T-3").state()).isEqualTo(TaskState.QUESTION);

    get(Steering.class).answer(first, TEAM, "T-3", "Plum.");
    home.drain("T-3");
    home.approve("T-3");

    home.requireMerged("T-3");
  }

  @Test
  void itsHaltHoldsUntilItIsRetracted() {
    assertThat(home.task("T-4").state()).isEqualTo(TaskState.HALTED);
    TestTeam.refuses("halted", () -> home.approve("T-4"));

    get(Halts.class).retract(first, TEAM, "H-c396d8be", "It is over.", false);

    assertThat(home.task("T-4").state()).isEqualTo(TaskState.READY);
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

  private static <T> T get(Class<T> service) {
    return home.get(service);
  }
}
