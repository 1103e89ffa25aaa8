package org.countersign.app.dependency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.dependency.RegistryServer.OLD;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TestClock;
import org.countersign.app.task.TestTeam;
import org.countersign.app.task.Waivers;
import org.countersign.app.threat.FeedServer;
import org.countersign.app.threat.ThreatChanges;
import org.countersign.app.threat.Threats;
import org.countersign.core.Json;
import org.countersign.core.authority.Check;
import org.countersign.core.dependency.DependencyReport.Outcome;
import org.countersign.core.evidence.Verification;
import org.countersign.core.request.WaiverForm;
import org.countersign.core.security.SecurityCheck;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings;
import org.countersign.core.threat.ThreatStanding;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The feeds have one advisory, for each package "pad" before 2.0.0. */
class NewDependenciesTest {
  private static final String BRIEF = "Paths: **\nObjective: Pad the note.";

  @TempDir Path folder;
  @AutoClose private final FeedServer feeds = new FeedServer();
  @AutoClose private final RegistryServer registry = new RegistryServer();
  private TestTeam team;

  NewDependenciesTest() throws IOException {}

  @BeforeEach
  void makeTeam() {
    team = new TestTeam(folder);
    registry.documents.put(
        "/npm/pad",
        Json.write(
            Map.of(
                "time",
                Map.of("1.0.0", OLD, "2.0.0", ago(14 * 24 + 1), "3.0.0", ago(14 * 24 - 1)))));
    registry.name(team.first);
  }

  private static Instant ago(int hours) {
    return Instant.now().minus(Duration.ofHours(hours));
  }

  private static String asks(String version) {
    return "echo '{\"dependencies\": {\"pad\": \"%s\"}}' > package.json".formatted(version);
  }

  private TaskView run(String worker) {
    team.worker = worker;
    team.apply();
    return team.drain(team.submit(BRIEF));
  }

  private static long count(TaskView task, RunView.Kind kind) {
    return task.runs().stream().filter(run -> run.kind() == kind).count();
  }

  private TaskView waive(TaskView task, Check check) {
    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.waivable().check()).isEqualTo(check);
    WaiverForm filledIn =
        new WaiverForm(null, null, task.id(), null, null, null, null, "It is needed.", "OPS-1");
    team.allow(team.first, get(Waivers.class).request(team.first, team.name, filledIn).id());
    return team.drain(task.id());
  }

  private Verification merge(TaskView task) {
    team.approve(team.first, task.id());
    return team.merged(task.id());
  }

  private static void later(Duration time, Runnable work) {
    TestClock.advance(Thread.currentThread(), time);
    try {
      work.run();
    } finally {
      TestClock.advance(Thread.currentThread(), time.negated());
    }
  }

  @Test
  void theSecurityBotGetsTheAdvisoriesOfWhatIsAdded() {
    feeds.turnOn(team.first);
    team.security = "cat $COUNTERSIGN_PROMPT";

    TaskView task = run(asks("2.0.0"));

    assertThat(team.log(task.id(), RunView.Kind.SECURITY))
        .containsSubsequence(
            "# The threat snapshot", "rank=\"content\">", "OSV-1, npm pad", "</quoted-");
  }

  @Test
  void whileItIsOffNothingIsAskedAndNothingBlocks() {
    TaskView task = run(asks("1.0.0"));

    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.READY);
    assertThat(task.gate().dependencies()).isNull();
    assertThat(registry.asked).isEmpty();
  }

  @Test
  void theWorkerIsToldTheFixAndTheEvidenceNamesTheSnapshot() {
    feeds.turnOn(team.first);
    team.push("echo pad==1.0.0 > requirements.txt");
    team.security =
        "cat $COUNTERSIGN_PROMPT; printf '{\"commit\":\"%s\",\"checks\":"
            + Json.write(
                Stream.of(SecurityCheck.values())
                    .collect(Collectors.toMap(SecurityCheck::word, _ -> List.of())))
            + "}' $COUNTERSIGN_COMMIT > $COUNTERSIGN_RESULT";

    TaskView task =
        run(
            "echo x > build.gradle; if grep -q 'pad 1.0.0 in package.json .* (OSV-1). It is fixed in version 2.0.0' $COUNTERSIGN_BRIEF; then %s; else %s; fi"
                .formatted(asks("2.0.0"), asks("1.0.0")));

    assertThat(task.state()).as(task.reason()).isEqualTo(TaskState.READY);
    assertThat(count(task, RunView.Kind.WORKER)).isEqualTo(2);
    assertThat(count(task, RunView.Kind.GATE)).isOne();
    assertThat(team.log(task.id(), RunView.Kind.SECURITY))
        .contains("OSV-1, npm pad")
        .doesNotContain("PyPI pad");
    assertThat(task.gate().dependencies().gaps())
        .singleElement()
        .asString()
        .contains("build.gradle");
    ThreatStanding.Fresh fresh =
        (ThreatStanding.Fresh)
            get(Threats.class).standing(team.first.organisation(), List.of(Ecosystem.NPM));
    assertThat(merge(task).record())
        .contains(
            new Verification.Fact("New dependencies", "passed, 1 checked, 1 not checkable"),
            new Verification.Fact("Threat snapshot", fresh.digest() + ", " + fresh.time()));
  }

  @ParameterizedTest
  @CsvSource({
    "1.0.0, ADVISORY, being exploited",
    "3.0.0, COOLDOWN, less than 14 days ago",
    "4.0.0, COOLDOWN, no release date"
  })
  void whatTheWorkerDoesNotMendCanBeWaived(String version, Check check, String finding) {
    feeds.turnOn(team.first);

    TaskView task =
        run(
            "test -e package.json && echo '{\"status\": \"blocked\", \"summary\": \"No way.\"}' > $COUNTERSIGN_RESULT || "
                + asks(version));
    TaskView waived = waive(task, check);

    assertThat(count(task, RunView.Kind.WORKER)).isEqualTo(2);
    assertThat(waived.state()).as(waived.reason()).isEqualTo(TaskState.READY);
    assertThat(waived.gate().dependencies().outcome()).isEqualTo(Outcome.WAIVED);
    assertThat(waived.gate().findings()).singleElement().asString().contains(finding, "allows it");
  }

  @Test
  void withoutSnapshotsOrDatesTheWorkerIsNotSentRoundAndEachIsWaivedByItself() {
    get(ThreatChanges.class).apply(team.first, ThreatChange.of(ThreatSettings.Mode.BUNDLES));
    registry.status = 403;

    TaskView task = run(asks("2.0.0"));

    assertThat(task.reason())
        .contains("no snapshot of CISA KEV, OSV npm", "No new dependency can be checked");
    TaskView undated = waive(task, Check.THREAT_SNAPSHOT);
    assertThat(undated.reason()).contains("pad 2.0.0", "403");
    TaskView ready = waive(undated, Check.COOLDOWN);
    assertThat(count(ready, RunView.Kind.WORKER)).isOne();
    assertThat(merge(ready).record())
        .contains(new Verification.Fact("New dependencies", "waived, 1 checked, 0 not checkable"));
  }

  @Test
  void aSnapshotFromTheFutureStopsOnlyWhatRestsOnItUntilARetry() {
    later(Duration.ofHours(2), () -> feeds.turnOn(team.first));

    TaskView task =
        run(
            "if grep -q Pad $COUNTERSIGN_BRIEF; then %s; else echo x > docs/x; fi"
                .formatted(asks("2.0.0")));

    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.reason()).contains("dated in the future");
    assertThat(team.task(team.ready(TestTeam.BRIEF)).gate().dependencies().outcome())
        .isEqualTo(Outcome.NOTHING_NEW);
    later(
        Duration.ofHours(2),
        () -> {
          get(Steering.class).retry(team.first, team.name, task.id());
          assertThat(team.drain(task.id()).state()).isEqualTo(TaskState.READY);
        });
    assertThat(count(team.task(task.id()), RunView.Kind.WORKER)).isOne();
  }

  @Test
  void aSnapshotThatGrewStaleBeforeAMergeOnAMovedBaseWaitsForAPerson() {
    feeds.turnOn(team.first);
    TaskView task = run(asks("2.0.0"));
    team.push("echo later > docs/later.md");

    later(
        Duration.ofHours(25),
        () -> {
          team.approve(team.first, task.id());
          TaskView stopped = team.drain(task.id());
          assertThat(stopped.reason()).contains("older than 24 hours");
          assertThat(team.merges()).isZero();
          merge(waive(stopped, Check.THREAT_SNAPSHOT));
        });

    assertThat(count(team.task(task.id()), RunView.Kind.WORKER)).isOne();
  }
}
