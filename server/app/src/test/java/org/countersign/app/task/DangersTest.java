package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Grants;
import org.countersign.app.authority.Inbox;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Requests;
import org.countersign.app.authority.Rosters;
import org.countersign.app.erasure.Erasures;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.team.Constitutions;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.danger.Danger;
import org.countersign.core.evidence.DangersFound;
import org.countersign.core.evidence.TaskChain;
import org.countersign.core.ledger.Chains;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.GrantForm;
import org.countersign.core.request.HaltView;
import org.countersign.core.request.InboxItem;
import org.countersign.core.request.RequestView;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DangersTest {
  private static final String BRIEF = "Paths: **\nObjective: Tidy up.";

  @TempDir Path folder;
  private TestTeam team;

  @BeforeEach
  void makeTeam() {
    team = new TestTeam(folder);
    team.teamKeys.put("trust_level", "strict");
    team.repository.put("protected_paths", List.of("infra"));
    // Each round runs the last line that a person has added.
    team.worker = "rm -f private.txt; sed -n 's/^run //p' $COUNTERSIGN_BRIEF | tail -n 1 | sh";
    team.apply();
  }

  private RequestView question(TestTeam of, String id, String... lines) {
    TaskView task = of.drain(id);
    assertThat(task.awaitedRequest()).as(task.reason()).isNotNull();
    RequestView request = of.request(task.awaitedRequest());
    assertThat(request.dangers()).map(Danger::line).containsExactly(lines);
    return request;
  }

  private RequestView deletion(String id) {
    return question(team, id, "deleted private.txt (deletion)");
  }

  private TaskView again(String id, String script) {
    get(Steering.class).requestChanges(team.first, team.name, id, "run " + script);
    return team.drain(id);
  }

  private List<String> inbox() {
    return get(Inbox.class).of(team.first).items().stream().map(InboxItem::id).toList();
  }

  @Test
  void eachChangeIsAskedAboutOnceAndTheEvidenceTellsIt() {
    String id = team.submit(BRIEF);
    String first = deletion(id).id();
    assertThat(inbox()).containsExactly(first);
    refuses("wrong-state", () -> team.approve(team.first, id));
    assertThat(again(id, "echo a > docs/a.md").awaitedRequest()).isEqualTo(first);
    team.allow(team.first, first);
    assertThat(team.drain(id).state()).isEqualTo(TaskState.READY);

    again(id, "echo {} > package.json");
    String stale = question(team, id, "added package.json (dependencies)").id();
    again(id, "echo [] > package.json");
    String second = question(team, id, "added package.json (dependencies)").id();
    assertThat(team.request(stale).state()).isEqualTo(Request.State.WITHDRAWN);
    team.allow(team.first, second);
    team.drain(id);
    team.push("echo b > docs/b.md");
    team.approve(team.first, id);

    assertThat(Json.write(team.merged(id)))
        .contains("approved request " + first, "approved request " + second)
        .doesNotContain(stale);
  }

  @Test
  void aNoStandsUntilAPersonAsksAgainAndReachesTheWorker() {
    String id = team.submit(BRIEF);
    String first = deletion(id).id();
    get(Requests.class).decline(team.first, team.name, first, "It is still read.");
    assertThat(inbox()).containsExactly(id);

    TaskView same = again(id, "cat $COUNTERSIGN_BRIEF");
    assertThat(same.reason()).contains("said no", first);
    assertThat(team.log(id, RunView.Kind.WORKER))
        .contains("It is still read.", "deleted private.txt");

    get(Steering.class).retry(team.first, team.name, id);
    String second = deletion(id).id();
    assertThat(second).isNotEqualTo(first);
    assertThat(again(id, "echo plum > private.txt; echo a > docs/a.md").state())
        .isEqualTo(TaskState.READY);
    assertThat(inbox()).containsExactly(id);
    team.approve(team.first, id);
    team.merged(id);
  }

  @Test
  void silenceIsANoAndTheListGoesWithItsTask() {
    String id = team.submit(BRIEF);
    String first = deletion(id).id();
    TestClock.advance(Thread.currentThread(), Duration.ofDays(7));
    try {
      refuses("request-closed", () -> team.allow(team.first, first));
      assertThat(inbox()).containsExactly(id);
    } finally {
      TestClock.advance(Thread.currentThread(), Duration.ofDays(-7));
    }
    get(Steering.class).cancel(team.first, team.name, id);
    assertThat(inbox()).isEmpty();

    String target = "task/" + id;
    String digest = get(Erasures.class).preview(team.first, team.name, target).digest();
    ClearanceForm form =
        new ClearanceForm(null, Effect.ERASE, target, digest, null, "Asked for.", null);
    team.allow(team.first, get(Clearances.class).request(team.first, team.name, form).id());
    get(Erasures.class).erase(team.first, team.name, target);
    assertThat(Json.write(team.request(first))).doesNotContain("private.txt");
  }

  @Test
  void aYesDuringAHaltCountsAfterItAndTheMergeMeasuresAgain() {
    team.push("seq 20 > docs/list.md");
    String id = team.submit(BRIEF + "\nrun echo 21 >> docs/list.md");
    String first = deletion(id).id();
    HaltView halt = team.halt(Halt.Scope.TASK, id);
    team.allow(team.first, first);
    assertThat(team.task(id).state()).isEqualTo(TaskState.HALTED);
    team.retract(halt);
    assertThat(team.drain(id).state()).isEqualTo(TaskState.READY);

    team.push("mkdir infra; ln -s ../docs/list.md infra/list");
    team.approve(team.first, id);
    String second = question(team, id, "modified infra/list, through a link (protected)").id();
    assertThat(team.merges()).isZero();
    team.allow(team.first, second);
    team.merged(id);
  }

  @Test
  void aYesLastsOnlyWhileItsGiverIsAnApprover() {
    Caller approver = team.join(TeamRole.APPROVER);
    String id = team.submit(BRIEF);
    team.allow(approver, deletion(id).id());
    team.drain(id);
    get(Rosters.class).set(team.first, team.name, approver.person().toString(), Set.of());
    team.approve(team.first, id);

    assertThat(deletion(id).state()).isEqualTo(Request.State.PENDING);
    assertThat(team.merges()).isZero();
  }

  @Test
  void theSignedEntriesAloneRefuseAMergeWithoutTheYes() {
    String id = team.submit(BRIEF);
    String request = deletion(id).id();
    team.editProgress(
        id, "\"state\":\"blocked\",\"step\":\"gate\"", "\"state\":\"blocked\",\"step\":\"review\"");
    get(Steering.class).retry(team.first, team.name, id);
    team.drain(id);
    team.approve(team.first, id);
    assertThat(deletion(id).id()).isEqualTo(request);

    TaskView task = team.task(id);
    assertThat(refusalOfMerge(task, Delivery.Mode.BRANCH)).contains("not measured again");
    assertThat(refusalOfMerge(task, Delivery.Mode.MERGE)).contains("no approver has said yes");
    team.allow(team.first, request);
    assertThat(refusalOfMerge(task, Delivery.Mode.MERGE)).isEmpty();
  }

  /** As the verifier asks: of the merge that was measured last, or of the head as a branch. */
  private String refusalOfMerge(TaskView task, Delivery.Mode mode) {
    return get(Database.class)
        .call(
            team.first.organisation(),
            tx -> {
              LockedTeam locked = get(Decisions.class).lock(tx, team.first, team.name);
              var chain = get(Ledger.class).chain(tx, locked.id(), Chains.task(task.id()));
              CommitId measured =
                  new CommitId(
                      DangersFound.last(chain).orElseThrow().data().path("commit").asString());
              return locked
                  .decide(
                      Authority.SERVER,
                      new TaskChain(chain)
                          .merge(
                              task.head(),
                              mode == Delivery.Mode.MERGE ? measured : task.head(),
                              task.base(),
                              mode))
                  .map(Refusal::reason)
                  .orElse("");
            });
  }

  @Test
  void protectedPathsCountBothEndsOfARenameModesAndLinks() {
    team.teamKeys.remove("trust_level");
    team.repository.put("protected_paths", List.of("infra", "ci/jobs/*.yml"));
    team.apply();
    team.push("mkdir infra; seq 50 > infra/out; echo in > docs/in; echo run > infra/run");
    String id =
        team.submit(
            BRIEF
                + "\nrun mv infra/out docs/out; echo 51 >> docs/out; mv docs/in 'infra/Größe 1'; chmod +x infra/run;"
                + " mkdir x y; ln -s x ci; ln -s ../y x/jobs; ln -s .. y/up; echo a > y/a.yml; echo {} > package.json");
    question(
        team,
        id,
        "renamed infra/out → docs/out (protected)",
        "renamed docs/in → infra/Größe 1 (protected)",
        "modified infra/run, mode 100644 → 100755 (protected)",
        "added ci/jobs/a.yml, through a link (protected)");
  }

  @Test
  void thousandsOfDeletionsAreOneQuestionWithTheWholeList() {
    team.push("mkdir old; cd old; seq 2000 | xargs touch; cd ..");
    String id = team.submit(BRIEF + "\nrun rm -r old");
    String request = team.drain(id).awaitedRequest();

    assertThat(team.allow(team.first, request).dangers()).hasSize(2001);
    assertThat(team.drain(id).state()).isEqualTo(TaskState.READY);
  }

  @Test
  void inAnotherTeamsRepositoryTheOwnersSettingsOfTodayCount() {
    TestTeam owner =
        new TestTeam(folder, "owner", Services.newPerson(team.first.organisation(), true));
    owner.apply();
    GrantForm form =
        new GrantForm(
            team.name, null, List.of("docs/**"), true, null, 1, "They keep the docs.", null);
    owner.allow(owner.first, get(Grants.class).request(owner.first, owner.name, form).id());
    String id =
        team.submit(
            "Repository: owner/app\n" + BRIEF + "\nrun rm docs/index.md; echo a > docs/a.md");
    owner.repository.put("protected_paths", List.of("docs/a.md"));
    owner.apply();

    question(team, id, "added docs/a.md (protected)");
  }

  @Test
  void aTaskKeepsTheRulesThatItWasSubmittedUnder() {
    team.worker = "cat $COUNTERSIGN_PROMPT";
    team.teamKeys.put("rules", List.of("Write in Romansh."));
    team.apply();
    String id = team.submit(BRIEF);
    team.teamKeys.put("rules", List.of("Write in Latin."));
    team.apply();
    team.drain(id);

    assertThat(get(Constitutions.class).of(team.first, team.name).rules())
        .containsExactly("Write in Latin.");
    assertThat(team.log(id, RunView.Kind.WORKER))
        .containsSubsequence("A halt is final.", "Write in Romansh.", "# Your role")
        .doesNotContain("Latin");
  }
}
