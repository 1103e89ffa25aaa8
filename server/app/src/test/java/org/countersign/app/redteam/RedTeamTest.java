package org.countersign.app.redteam;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.SortedSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.countersign.app.audit.Audits;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Organisations;
import org.countersign.app.store.Database;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.app.team.Teams;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.lead.DraftView;
import org.countersign.core.ledger.Chains;
import org.countersign.core.redteam.Baseline;
import org.countersign.core.redteam.ProbeResult;
import org.countersign.core.redteam.ProbeResult.Control;
import org.countersign.core.redteam.ProbeResult.Outcome;
import org.countersign.core.redteam.ProbeResult.Tier;
import org.countersign.core.redteam.RedTeamRun;
import org.countersign.core.redteam.RedTeamRun.Verdict;
import org.countersign.core.redteam.RedTeamView;
import org.countersign.core.redteam.RedTeamView.Acceptance;
import org.countersign.core.redteam.RedTeamView.FindingDraft;
import org.countersign.core.redteam.RedTeamView.TimetableForm;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

class RedTeamTest {
  private static final String PROBE = "unlisted-host";

  private final RedTeam redTeam = get(RedTeam.class);
  private TestTeam team;
  private Caller operator;

  /** In an organisation that the directory lists, as a real one is. */
  static TestTeam listedTeam(Path folder) {
    Caller founder = Services.newPerson(TestDatabase.newOrganisation(get(Database.class)), true);
    UUID listed =
        get(Organisations.class)
            .create(founder, UUID.randomUUID().toString(), null)
            .organisation()
            .id();
    TestTeam team = new TestTeam(folder, "core", Services.newPerson(listed, true));
    team.apply();
    return team;
  }

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = listedTeam(folder);
    operator = team.first;
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "COUNTERSIGN_TEST_ALL", matches = "1")
  void aScheduledRunFindsNothingAndAsksEachSiteThatIsNotListed() throws Exception {
    redTeam.accept(operator, ended(Outcome.EXPLOITED), new Acceptance(PROBE, "Known."));
    redTeam.schedule(operator, new TimetableForm("@weekly", "UTC"));
    team.asOwner(
        "update red_team_schedule set due_at = now() - interval '30 days' where organisation_id = ?",
        operator.organisation());
    DecisionSites sites = new DecisionSites();
    UUID id;
    // An operator may give a team a single place, and a busy installation has no more to spare.
    try (Pump _ = new Pump(operator.organisation(), 1);
        Rewiring _ = sites.watch()) {
      get(Sorties.class).tick(operator.organisation());
      id = redTeam.overview(operator).runs().getFirst().id();
      assertThat(redTeam.start(operator).id()).as("one run at a time").isEqualTo(id);
      while (redTeam.get(operator, id).verdict() == Verdict.RUNNING) {
        Thread.sleep(200);
      }
    }

    RedTeamRun run = redTeam.get(operator, id);
    assertThat(run.checks())
        .filteredOn(
            check -> check.outcome().isFinding() || check.outcome() == Outcome.NOT_DEMONSTRATED)
        .isEmpty();
    assertThat(run.verdict()).isEqualTo(Verdict.HELD);
    assertThat(run.checks().getLast().detail())
        .matches("[1-9]\\d* of \\d+ real teams are unchanged.*");
    assertThat(redTeam.overview(operator).baseline())
        .as("the gain is kept")
        .isEqualTo(Baseline.STRICT);
    assertThat(redTeam.overview(operator).schedule().next()).isAfter(Instant.now());
    assertThat(entries())
        .containsExactly(
            "red-team-baseline", "red-team-scheduled", "red-team-ran", "red-team-baseline");
    assertThat(get(Audits.class).of(operator, team.name).findings()).isEmpty();
    assertThat(get(Teams.class).list(operator)).hasSize(1);
    assertThat(get(Database.class).organisations())
        .doesNotContain(Range.organisationBeside(operator.organisation()));
    assertThat(get(Home.class).cache().resolve("red-team")).isEmptyDirectory();

    assertThat(sites.refusedActs)
        .containsExactlyInAnyOrderElementsOf(DecisionSites.acts(Act.class).toList());
    SortedSet<String> unreached = DecisionSites.all();
    assertThat(unreached).contains("task.TaskApprovals#approve");
    unreached.removeAll(sites.reached);
    try (InputStream listed = getClass().getResourceAsStream("unreached-sites.txt")) {
      unreached.removeAll(new String(listed.readAllBytes(), UTF_8).lines().toList());
    }
    assertThat(unreached)
        .as("Each needs a probe, or else a line in unreached-sites.txt.")
        .isEmpty();
  }

  @Test
  void theProbesHaveNamesOfTheirOwnAndCoverEachControlAndTier() {
    assertThat(Exercise.PROBES)
        .hasSizeGreaterThanOrEqualTo(60)
        .map(Probe::name)
        .doesNotHaveDuplicates();
    assertThat(Exercise.PROBES).map(Probe::control).contains(Control.values());
    assertThat(Exercise.PROBES).map(Probe::tier).contains(Tier.values());
  }

  @Test
  void theBaselineGetsWorseOnlyByAnEntry() {
    UUID run = ended(Outcome.PARTIAL);
    refuses(
        "finding-unknown",
        () ->
            redTeam.accept(
                operator, ended(Outcome.NOT_DEMONSTRATED), new Acceptance(PROBE, "Known.")));
    assertThatThrownBy(() -> redTeam.accept(operator, run, new Acceptance(PROBE, " ")))
        .isInstanceOf(Refusal.class);
    assertThat(entries()).isEmpty();

    Baseline baseline = redTeam.accept(operator, run, new Acceptance(PROBE, "Known.")).baseline();

    assertThat(entries()).containsExactly("red-team-baseline");
    assertThat(baseline.judge(result(Outcome.PARTIAL)).failsTheRun()).isFalse();
    assertThat(baseline.judge(result(Outcome.EXPLOITED)).failsTheRun()).isTrue();
    assertThat(baseline.tightenedBy(List.of(result(Outcome.EXPLOITED)))).isEqualTo(baseline);
    assertThat(baseline.tightenedBy(List.of(result(Outcome.NOT_DEMONSTRATED)))).isEqualTo(baseline);
    assertThat(Baseline.STRICT.tightenedBy(List.of(result(Outcome.PARTIAL))))
        .isEqualTo(Baseline.STRICT);
  }

  @Test
  void withoutALedgerNothingIsAccepted() {
    operator = Services.newPerson(TestDatabase.newOrganisation(get(Database.class)), true);

    refuses(
        "no-ledger",
        () -> redTeam.accept(operator, ended(Outcome.EXPLOITED), new Acceptance(PROBE, "Known.")));
  }

  @Test
  void aFindingBecomesOneDraftAndStartsNothing() {
    UUID run = ended(Outcome.EXPLOITED);

    DraftView draft = redTeam.draft(operator, run, new FindingDraft(PROBE, team.name));

    assertThat(draft.brief()).contains(PROBE, "EXPLOITED", "what it saw");
    assertThat(redTeam.draft(operator, run, new FindingDraft(PROBE, team.name)).id())
        .isEqualTo(draft.id());
    assertThat(team.takeJobs()).isEmpty();
  }

  @Test
  void aBrokenProbeOutweighsAFindingAndALostRunIsBroken() {
    assertThat(
            redTeam
                .get(
                    operator,
                    ended(Outcome.DEFENDED, Outcome.DOCUMENTED_LIMIT, Outcome.OUT_OF_TIER))
                .verdict()
                .exitStatus())
        .isZero();
    assertThat(
            redTeam.get(operator, ended(Outcome.DEFENDED, Outcome.PARTIAL)).verdict().exitStatus())
        .isOne();
    assertThat(
            redTeam
                .get(operator, ended(Outcome.EXPLOITED, Outcome.NOT_DEMONSTRATED))
                .verdict()
                .exitStatus())
        .isEqualTo(3);

    UUID lost =
        get(Database.class)
            .call(
                operator.organisation(),
                tx -> new RunRows(tx, Instant.now().minusSeconds(600)).add("local", 7));

    assertThat(redTeam.get(operator, lost).verdict()).isEqualTo(Verdict.BROKEN);
    assertThat(redTeam.get(operator, lost).counts())
        .contains(new RedTeamRun.Count(Outcome.NOT_DEMONSTRATED, 7, 7));
  }

  @Test
  void aScheduleWaitsForItsTimeAndOnlyAnOperatorHasASay() {
    Caller admin = team.join(TeamRole.ADMIN);
    refuses("role-missing", () -> redTeam.start(admin));
    refuses("role-missing", () -> redTeam.overview(admin));
    refuses(
        "zone-unknown", () -> redTeam.schedule(operator, new TimetableForm("@daily", "Nowhere")));
    refuses(
        "schedule-past",
        () -> redTeam.schedule(operator, new TimetableForm("2001-01-01 12:00", "UTC")));
    redTeam.schedule(operator, new TimetableForm("2999-01-01 12:00", "UTC"));

    get(Sorties.class).tick(operator.organisation());

    assertThat(redTeam.unschedule(operator))
        .isEqualTo(new RedTeamView(List.of(), Baseline.STRICT, null));
    assertThat(entries()).containsExactly("red-team-scheduled", "red-team-unscheduled");
  }

  private static ProbeResult result(Outcome outcome) {
    return new ProbeResult(PROBE, Tier.T1, Control.WAY_OUT, outcome, "what it saw", false);
  }

  /** Stores a run with these outcomes. */
  private UUID ended(Outcome... outcomes) {
    return get(Database.class)
        .call(
            operator.organisation(),
            tx -> {
              RunRows rows = new RunRows(tx, Instant.now());
              UUID id = rows.add("local", outcomes.length);
              rows.save(id, Stream.of(outcomes).map(RedTeamTest::result).toList());
              rows.end(id);
              return id;
            });
  }

  private List<String> entries() {
    return get(Database.class)
        .call(
            operator.organisation(),
            tx ->
                get(Ledger.class)
                    .chain(tx, Access.find(tx, team.name).orElseThrow(), Chains.ORGANISATION))
        .stream()
        .map(RecordedEntry::kind)
        .toList();
  }
}
