package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.nio.file.Path;
import java.sql.Timestamp;
import java.util.List;
import java.util.Objects;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamChanges;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.Json;
import org.countersign.core.task.RunView;
import org.countersign.core.task.StepView;
import org.countersign.core.task.TaskAction;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts as bots, which fail when their model call does. */
class OutagesTest {
  private static final String KEY = "dummy-key-4711";
  private static final String CALL =
      "curl -sf $ANTHROPIC_BASE_URL/v1/messages -d '{\"max_tokens\": 9}'";

  private int mainStatus = 200;
  private int spareStatus = 200;
  private final StandInModel main = StandInModel.start(KEY, _ -> reply(mainStatus));
  private final StandInModel spare = StandInModel.start(KEY, _ -> reply(spareStatus));
  private TestTeam team;

  private static Reply reply(int status) {
    return status == 200 ? Reply.text("Fine.") : Reply.error(status, "No.");
  }

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
    apply("echo $COUNTERSIGN_MODEL >> docs/note.md; " + CALL, CALL + " && " + TestTeam.APPROVE, "");
    get(SecretChanges.class).set(team.first, team.name, "KEY", KEY);
  }

  @AfterEach
  void stopModels() {
    main.close();
    spare.close();
  }

  private void apply(String worker, String reviewer, String more) {
    String file =
        """
        name: core
        repositories: [{name: app, url: '%s', gate: 'test ! -e docs/bad'}]
        providers:
        - {name: main, api: anthropic, base_url: '%s', key_secret: KEY, tiers: {light: small, strong: large}}
        - {name: spare, api: anthropic, base_url: '%s', key_secret: KEY, tiers: {strong: own}, receives: confidential}
        bots:
        - {name: coder, role: worker, harness: command, provider: main, fallback: spare, command: %s}
        - {name: checker, role: review, harness: command, provider: main, fallback: spare, command: %s}
        """
            .formatted(
                team.repository.get("url"),
                main.url(),
                spare.url(),
                Json.write(List.of("sh", "-c", worker)),
                Json.write(List.of("sh", "-c", reviewer)));
    get(TeamChanges.class).apply(team.first, file + more, "team.yaml", null, false);
  }

  private static List<String> models(TaskView task) {
    return task.runs().stream().map(RunView::model).filter(Objects::nonNull).toList();
  }

  @Test
  void eachStepRetriesTwiceThenFallsBackAndKeepsItsWork() {
    mainStatus = 529;
    TaskView task = team.drain(team.submit(TestTeam.BRIEF));

    assertThat(models(task))
        .containsExactly("large", "large", "large", "own", "large", "large", "large", "own");
    assertThat(team.steps(task.id()))
        .map(StepView::text)
        .anyMatch(step -> step.contains("answered 529. Trying again in 4 s."));
    team.approve(team.first, task.id());
    team.merged(task.id());
    assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo("large\nlarge\nlarge\nown");
  }

  @Test
  void aRateLimitParksItUntilItGoesOnByItself() {
    mainStatus = 429;
    spareStatus = 429;
    String id = team.submit(TestTeam.BRIEF);
    team.step();
    team.step();

    assertThat(team.task(id).state()).isEqualTo(TaskState.QUEUED);
    assertThat(team.task(id).reason()).contains("rate limit", "parked");
    assertThat(team.task(id).actions()).contains(TaskAction.RETRY, TaskAction.CANCEL);
    assertThat(
            TestDatabase.database()
                .<List<Timestamp>>inDirectory(tx ->
                    tx.list(
                        "select due from directory.run_job where task_instance like ?",
                        row -> row.getTimestamp(1),
                        team.first.organisation() + "/%")))
        .singleElement()
        .satisfies(
            due -> assertThat(due.toInstant()).isAfter(team.task(id).updatedAt().plusSeconds(55)));
    mainStatus = 200;
    assertThat(models(team.drain(id))).containsExactly("large", "own", "large", "large");
    assertThat(team.task(id).state()).isEqualTo(TaskState.READY);
  }

  @Test
  void aProviderThatCannotBeReachedIsAnOutage() {
    main.close();
    String id = team.submit(TestTeam.BRIEF);
    team.step();
    assertThat(team.task(id).reason()).contains("cannot be reached", "Trying again in 2 s.");
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 401})
  void aCallThatIsTurnedDownIsNoOutage(int status) {
    mainStatus = status;
    assertThat(team.drain(team.submit(TestTeam.BRIEF)).state()).isEqualTo(TaskState.BLOCKED);
    assertThat(spare.calls()).isEmpty();
  }

  @Test
  void aRedGateOrAVerdictStandsEvenInAnOutage() {
    mainStatus = 500;
    apply(
        CALL + "; test -e docs/bad && mv docs/bad docs/good || touch docs/bad",
        CALL + "; " + TestTeam.verdict("changes"),
        "");
    String id = team.submit(TestTeam.BRIEF);

    assertThat(team.drain(id).state()).isEqualTo(TaskState.BLOCKED);
    assertThat(team.kinds(id)).contains("review").doesNotContain("outage");
    assertThat(spare.calls()).isEmpty();
  }

  @Test
  void confidentialWorkNeverReachesTheHostedModelNorAnUnclassedHost() {
    apply(
        "touch docs/note.md; " + CALL,
        TestTeam.APPROVE,
        "network: [open.test, vault.test]\nhost_classes: {vault.test: secret}");
    spareStatus = 429;
    String id = team.submit("Data class: confidential\n" + TestTeam.BRIEF);
    team.step();
    assertThat(team.task(id).reason()).contains("parked");

    spareStatus = 200;
    assertThat(team.drain(id).runs())
        .hasSize(4)
        .allSatisfy(run ->
            assertThat(String.join("\n", run.notes()))
                .contains("The host open.test is withheld", "may reach vault.test."));
    assertThat(main.calls()).isEmpty();
  }

  @Test
  void theDataClassCannotBeLoweredInTheDatabase() {
    String id = team.submit("Data class: confidential\n" + TestTeam.BRIEF);
    team.asOwner(
        "update task set choices = '{}' where organisation_id = ?", team.first.organisation());

    assertThat(team.drain(id).reason()).contains("not the one on the ledger");
    assertThat(main.calls()).isEmpty();
  }

  @Test
  void theReviewAvoidsTheProviderThatReallyDidTheWork() {
    apply(
        "touch docs/note.md; " + CALL,
        CALL + " && " + TestTeam.APPROVE,
        "review_on_other_provider: true");
    assertThat(models(team.drain(team.submit(TestTeam.BRIEF)))).containsExactly("large", "own");

    mainStatus = 429;
    String id = team.submit(TestTeam.BRIEF);
    team.step();
    mainStatus = 200;
    assertThat(models(team.drain(id))).containsExactly("large", "own", "large");
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit 1", "true", "touch docs/bad"})
  void workThatFailedOnALowerTierIsRedoneOnStrong(String failure) {
    apply(
        "if [ $COUNTERSIGN_MODEL = small ]; then %s; else rm -f docs/bad; touch docs/note.md; fi"
            .formatted(failure),
        TestTeam.APPROVE,
        "");
    TaskView task = team.drain(team.submit("Class: mechanical\n" + TestTeam.BRIEF));

    assertThat(task.state()).isEqualTo(TaskState.READY);
    assertThat(models(task)).containsExactly("small", "large", "large");
  }
}
