package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Inbox;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.team.SecretChanges;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.pack.Pack;
import org.countersign.core.request.HaltView;
import org.countersign.core.scan.Verdict;
import org.countersign.core.security.FindingKind;
import org.countersign.core.security.Occasion;
import org.countersign.core.security.SecurityCase.Stage;
import org.countersign.core.security.SecurityCheck;
import org.countersign.core.security.SecurityFinding;
import org.countersign.core.security.SecurityVerdict;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts as security bots, in real sandboxes. */
class SecurityBotTest {
  private static final String BRIEF = "Paths: **\nObjective: Add a dependency.";
  private static final String KEY = "dummy-key-4711";
  private static final String WAY_IN = report("pathways", "way-in");

  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.worker = "echo \"# $$ $COUNTERSIGN_COMMIT\" >> requirements.txt";
  }

  private static String report(String check, String kind) {
    Map<String, Object> checks = new HashMap<>();
    Stream.of(SecurityCheck.values()).forEach(each -> checks.put(each.word(), List.of()));
    checks.computeIfPresent(
        check, (_, _) -> List.of(Map.of("kind", kind, "detail", "requirements.txt:1 Quince.")));
    return "printf '{\"commit\":\"%s\",\"checks\":"
        + Json.write(checks)
        + "}' $COUNTERSIGN_COMMIT > $COUNTERSIGN_RESULT";
  }

  private void giveItAModel(StandInModel model) {
    team.security =
        "curl -sf $ANTHROPIC_BASE_URL/v1/messages -d '{\"max_tokens\": 9}' && " + report("", "");
    team.teamKeys.put(
        "providers",
        List.of(
            Map.of(
                "name",
                "main",
                "api",
                "anthropic",
                "base_url",
                model.url().toString(),
                "key_secret",
                "KEY",
                "tiers",
                Map.of("light", "small", "strong", "large"))));
    team.securityKeys.put("provider", "main");
    team.apply();
    get(SecretChanges.class).set(team.first, team.name, "KEY", KEY);
  }

  private List<HaltView> halts() {
    return get(Halts.class).list(team.first, team.name, false);
  }

  private void overrule(Caller by, String id, String reason) {
    get(TaskApprovals.class).approve(by, team.name, id, team.task(id).head().hex(), null, reason);
  }

  @Test
  void itReadsButCannotWriteAndItsConditionsReachTheApprover() {
    team.worker += "; echo Damson; echo '{\"summary\": \"Damson\"}' > $COUNTERSIGN_RESULT";
    team.security =
        "touch mine; cat $COUNTERSIGN_PROMPT $COUNTERSIGN_BASE/docs/index.md; "
            + report("dependencies", "unvetted-package");
    team.securityKeys.put("sandbox", Map.of("write", List.of("**")));
    team.apply();

    String id = team.ready(BRIEF);

    assertThat(team.log(id, RunView.Kind.SECURITY))
        .contains("Read-only file system", "# Your role: security", Occasion.DEPENDENCIES.reason())
        .containsPattern(
            "# The threat snapshot\\s+<quoted-\\w+ rank=\"content\">\\s+Threat intelligence is off")
        .doesNotContain("Damson", "A finding.");
    assertThat(team.task(id).reason()).contains("CONDITIONAL PASS");
    assertThat(team.task(id).security().verdicts().getFirst().findings())
        .containsExactly(
            new SecurityFinding(
                SecurityCheck.DEPENDENCIES,
                FindingKind.UNVETTED_PACKAGE,
                "requirements.txt:1 Quince."));
    refuses("nothing-to-overrule", () -> overrule(team.first, id, "Just so."));
    team.approve(team.first, id);
    assertThat(team.merged(id).story())
        .anyMatch(line ->
            line.matches(
                ".*Bot warden gave the security verdict CONDITIONAL PASS on \\w+, for dependencies/unvetted-package."));
  }

  @Test
  void aSpentBudgetStopsItWithoutAVerdict() {
    try (StandInModel model = StandInModel.start(KEY, _ -> Reply.text("Fine."))) {
      team.securityKeys.put("budget", Map.of("per_run", Map.of("tokens", 1)));
      giveItAModel(model);

      TaskView task = team.drain(team.submit(BRIEF));

      assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.LIMITED);
      assertThat(task.security().stage()).isEqualTo(Stage.DUE);
    }
  }

  @Test
  void anOrdinaryChangeCallsNoBot() {
    team.worker = "echo two >> docs/index.md";
    team.security = WAY_IN;
    team.apply();

    TaskView task = team.task(team.ready(BRIEF));

    assertThat(task.security()).isNull();
    assertThat(task.runs()).noneMatch(run -> run.kind() == RunView.Kind.SECURITY);
  }

  @Test
  void aManifestThatIsALinkChangesWithItsTarget() {
    team.push("ln -s docs/index.md requirements.txt");
    team.worker = "echo quince >> docs/index.md";
    team.apply();

    assertThat(team.task(team.ready(BRIEF)).gate().securityCalledFor())
        .containsExactly(Occasion.DEPENDENCIES);
  }

  @Test
  void aHaltIsRealAndOnlyASecondPersonsReasonPassesIt() {
    team.security = WAY_IN;
    team.apply();
    Caller second = team.join(TeamRole.APPROVER);
    String id = team.submit(BRIEF);

    assertThat(team.drain(id).state()).isEqualTo(TaskState.HALTED);
    HaltView halt = halts().getFirst();
    assertThat(halt.target()).isEqualTo(id);
    assertThat(halt.raised().by()).contains("warden");
    assertThat(halt.raised().text()).contains("pathways/way-in").doesNotContain("Quince");
    refuses("halted", () -> overrule(second, id, "A false alarm."));

    get(Halts.class).retract(team.first, team.name, halt.id(), "Read it.", true);
    assertThat(team.task(id).state()).isEqualTo(TaskState.READY);
    assertThat(get(Inbox.class).of(team.first).items()).isEmpty();
    refuses("security-halted", () -> team.approve(second, id));
    refuses("four-eyes", () -> overrule(team.first, id, "A false alarm."));
    assertThatThrownBy(() -> overrule(second, id, " ")).isInstanceOf(Refusal.class);
    String token = "gh" + "p_Zk3Vq8LmT1xW" + "c7RbN5yHd2Js" + "P9uGa4Ef6KoQ";
    overrule(second, id, "A false alarm:\n" + token);
    assertThat(team.task(id).toString()).contains("A false alarm:").doesNotContain(token);

    assertThat(String.join("\n", team.merged(id).story()))
        .containsSubsequence(
            "Bot warden gave the security verdict HALT",
            "raised halt",
            "retracted halt",
            "overruled that HALT",
            "They are not the requester");
    assertThat(team.task(id).runs())
        .filteredOn(run -> run.kind() == RunView.Kind.SECURITY)
        .hasSize(1);
  }

  @Test
  void afterAHaltTheWorkerGetsTheFindingsAndOnlyANewCommitANewVerdict() {
    team.worker =
        "grep -q Really $COUNTERSIGN_BRIEF && grep -q Quince $COUNTERSIGN_BRIEF && echo '# mended' > requirements.txt; touch requirements.txt";
    team.security =
        "if grep -q mended requirements.txt; then %s; else %s; fi"
            .formatted(report("", ""), WAY_IN);
    team.apply();
    String id = team.submit(BRIEF);
    team.drain(id);
    team.retract(halts().getFirst());

    get(Steering.class).requestChanges(team.first, team.name, id, "Leave it.");
    assertThat(team.drain(id).security().stage()).isEqualTo(Stage.HALTED);
    assertThat(halts()).isEmpty();

    get(Steering.class).requestChanges(team.first, team.name, id, "Really mend it.");
    assertThat(team.drain(id).security().verdicts())
        .map(SecurityVerdict::verdict)
        .containsExactly(Verdict.HALT, Verdict.PASS);
    team.approve(team.first, id);
    team.merged(id);
  }

  @Test
  void withoutAVerdictItIsBlockedAndGoesToAPersonOnlyOnceTheBotIsRemoved() {
    team.security = report("", "").replace("$COUNTERSIGN_COMMIT", "0123456789");
    team.apply();
    Caller second = team.join(TeamRole.APPROVER);
    String id = team.submit(BRIEF);

    TaskView blocked = team.drain(id);
    assertThat(blocked.reason()).contains("The security bot warden gave no verdict", "0123456789");
    assertThat(blocked.waivable()).isNull();
    refuses("wrong-state", () -> team.approve(team.first, id));

    team.security = null;
    team.allow(second, team.apply().waitingRequest());
    get(Steering.class).retry(team.first, team.name, id);
    assertThat(team.drain(id).security().stage()).isEqualTo(Stage.REFERRED);
  }

  @Test
  void aTeamWithoutOneAsksTheApprover() {
    team.apply();
    String id = team.ready(BRIEF);

    assertThat(get(Inbox.class).of(team.first).items().getFirst().note())
        .contains("the approver gives", Occasion.DEPENDENCIES.reason());
    team.approve(team.first, id);

    assertThat(team.merged(id).story())
        .anyMatch(line -> line.contains("The task had no security bot, so"));
    assertThat(team.kinds(id))
        .containsSubsequence("security-referred", "security-verdict", "approved");
  }

  @Test
  void aTaskWhosePackLacksTheRoleHasNoBot() {
    team.security = WAY_IN;
    team.apply();
    String id = team.submit(BRIEF);

    get(Database.class)
        .run(
            team.first.organisation(),
            tx -> {
              Task task = Task.find(tx, team.first, team.name, id);
              SortedMap<String, String> older = new TreeMap<>(task.pack().files());
              older.remove("roles/security.md");
              Task inFlight =
                  new Task(task.team(), task.row(), new Pack(older), task.treatment(), task.flow());

              assertThat(task.securityBot(tx, task.policy(tx))).hasSize(1);
              assertThat(inFlight.securityBot(tx, task.policy(tx))).isEmpty();
            });
  }

  @Test
  void aRowThatDropsTheHaltGetsNoMerge() {
    team.security = WAY_IN;
    team.apply();
    String id = team.submit(BRIEF);
    team.drain(id);
    team.retract(halts().getFirst());

    team.editProgress(id, "\"stage\":\"halted\"", "\"stage\":\"passed\"");
    team.approve(team.first, id);

    assertThat(team.drain(id).reason()).contains("is HALT, and its approver has not overruled it");
    assertThat(team.merges()).isZero();
  }

  @Test
  void itWaitsOutAnOutageAndKeepsToTiersAndDataClasses() {
    AtomicInteger calls = new AtomicInteger();
    try (StandInModel model =
        StandInModel.start(
            KEY,
            _ -> calls.incrementAndGet() == 1 ? Reply.error(529, "No.") : Reply.text("Fine."))) {
      giveItAModel(model);

      String id = team.ready(BRIEF);

      assertThat(team.kinds(id)).containsSubsequence("review", "outage", "security-verdict");
      RunView run = team.task(id).runs().getLast();
      assertThat(run.model()).isEqualTo("large");
      assertThat(run.tokens()).isPositive();
      refuses(
          "data-class", () -> team.submit("Class: security\nData class: confidential\n" + BRIEF));
      team.securityKeys.put("model", "small");
      team.apply();
      refuses("tier-too-low", () -> team.submit("Class: security\n" + BRIEF));
    }
  }
}
