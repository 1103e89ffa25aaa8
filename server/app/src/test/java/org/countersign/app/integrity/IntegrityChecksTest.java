package org.countersign.app.integrity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.core.doctor.Check.Outcome.FAIL;
import static org.countersign.core.doctor.Check.Outcome.PASS;
import static org.countersign.core.doctor.Check.Outcome.WARN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.core.Json;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.doctor.Check;
import org.countersign.core.integrity.IntegrityReport;
import org.countersign.core.integrity.PinnedParts;
import org.countersign.core.ledger.Chains;
import org.countersign.core.sandbox.Runner;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.VerifierKey;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IntegrityChecksTest {
  private final Database database = get(Database.class);
  private TestTeam team;
  private Caller operator;
  private Path application;
  private Path lib;
  private IntegrityChecks checks;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    team = new TestTeam(folder);
    team.apply();
    operator = team.first;
    application = folder.resolve("application");
    lib = Files.createDirectories(application.resolve("WEB-INF/lib"));
    for (String jar :
        List.of("kept-1.0.jar", "changed-1.0.jar", "gone-1.0.jar", "shut-1.0.jar", "../web.xml")) {
      Files.writeString(lib.resolve(jar), jar);
    }
    checks = replica(application, RunnerSettings.DEFAULT);
  }

  private IntegrityChecks replica(@Nullable Path folder, RunnerSettings settings) {
    return replica(folder, settings, Clock.systemUTC());
  }

  private IntegrityChecks replica(@Nullable Path folder, RunnerSettings settings, Clock clock) {
    return new IntegrityChecks(
        database,
        get(Operators.class),
        new EnforcingParts(get(Runner.class), settings, folder, null),
        get(StoredManifests.class),
        get(ManifestEntries.class),
        clock);
  }

  private static List<String> findings(IntegrityReport report) {
    return report.findings().stream().map(each -> each.state().word() + " " + each.part()).toList();
  }

  private List<RecordedEntry> entries() {
    return database.call(
        operator.organisation(),
        tx -> get(Ledger.class).chain(tx, Access.all(tx).getLast(), Chains.ORGANISATION));
  }

  private void asOwner(String sql) {
    TestDatabase.asOwner(operator.organisation(), sql);
  }

  @Test
  void replicasThatStartTogetherRecordOneManifestOfEachKindOfPart() {
    List<IntegrityReport> reports =
        IntStream.range(0, 3)
            .boxed()
            .gather(
                Gatherers.mapConcurrent(
                    3, _ -> checks.check(operator.organisation(), Authority.SERVER)))
            .toList();

    assertThat(reports)
        .allMatch(report -> report.findings().isEmpty() && report.manifest().number() == 1);
    IntegrityChecks.SignedManifest signed = checks.signed(operator);
    PinnedParts.Opened opened =
        PinnedParts.open(Json.write(signed.envelope()), VerifierKey.parse(signed.key()));
    assertThat(opened.manifest().pins())
        .containsKeys(
            "jar/kept",
            "console",
            "pack/roles/review.md",
            "scanner-rules",
            "guard-rules",
            "seccomp/x86_64",
            "seccomp/aarch64",
            "migration/V1__tenants.sql",
            "migration/gateway-role.sql");
    assertThat(entries())
        .extracting(RecordedEntry::kind, entry -> entry.data().path("manifest").asString())
        .containsExactly(tuple("manifest-recorded", opened.digest()));
  }

  @Test
  void aCheckWritesNothingToATeamThatIsMadeWhileItReads(@TempDir Path folder) {
    checks.check(operator);
    InstantSource makesATeam =
        () -> {
          new TestTeam(folder, "zulu", operator).apply();
          return Instant.now();
        };

    replica(application, RunnerSettings.DEFAULT, makesATeam.withZone(ZoneOffset.UTC))
        .check(operator);

    assertThat(entries())
        .extracting(RecordedEntry::kind)
        .doesNotContain("manifest-recorded", "integrity-checked");
  }

  @Test
  void eachKindOfDifferenceIsAFindingAndNoPinIsLostUnnamed() throws IOException {
    assertThat(new IntegrityCheckup(checks).run(operator))
        .extracting(Check::outcome)
        .containsExactly(PASS);
    Files.writeString(
        Files.move(lib.resolve("changed-1.0.jar"), lib.resolve("changed-2.0.jar")), "other");
    Files.delete(lib.resolve("gone-1.0.jar"));
    Files.delete(lib.resolve("shut-1.0.jar"));
    Files.createSymbolicLink(lib.resolve("shut-1.0.jar"), application);
    Files.writeString(lib.resolve("kept-9.jar"), "beside the real one");
    Files.writeString(application.resolve("added.js"), "");

    IntegrityReport report = checks.check(operator);

    assertThat(findings(report))
        .containsExactly(
            "modified console",
            "modified jar/changed",
            "missing jar/gone",
            "unlisted jar/kept+",
            "unreadable jar/shut");
    assertThat(new IntegrityCheckup(checks).run(operator))
        .extracting(Check::outcome)
        .containsExactly(FAIL);
    refuses("pin-dropped", () -> checks.record(operator, report.difference(), List.of("jar/gone")));
    assertThat(entries())
        .extracting(RecordedEntry::kind)
        .containsExactly("manifest-recorded", "integrity-checked");

    IntegrityReport after =
        checks.record(operator, report.difference(), List.of("jar/gone", "jar/shut"));

    assertThat(findings(after)).containsExactly("unreadable jar/shut");
    assertThat(entries().getLast().actor()).isEqualTo(operator.actor());
    assertThat(entries().getLast().data().path("dropped").toString())
        .isEqualTo("[\"jar/gone\",\"jar/shut\"]");
    refuses("manifest-current", () -> checks.record(operator, after.difference(), List.of()));
  }

  @Test
  void onlyTheOperatorRecordsAndOnlyWhatTheySaw() throws IOException {
    checks.check(operator);
    Files.writeString(lib.resolve("changed-1.0.jar"), "seen");
    String seen = checks.check(operator).difference();
    Caller admin = team.join(TeamRole.ADMIN);

    refuses("role-missing", () -> checks.record(admin, seen, List.of()));
    refuses("role-missing", () -> checks.check(admin));
    Files.writeString(lib.resolve("changed-1.0.jar"), "not seen");
    refuses("difference-outdated", () -> checks.record(operator, seen, List.of()));
  }

  @Test
  void inARollingUpgradeEachReplicaReportsAndNoneRecordsOrStops() {
    String cluster =
        "runner=kubernetes\ninstallation=i\nnamespace=n\ngateway=g:1\ngateway_label=a=b\ncanary_port=2\nsidecar_image=sidecar:1\nimage=bot@sha256:";
    IntegrityChecks old =
        replica(null, RunnerSettings.parse(cluster + "a".repeat(64), "runner.conf"));
    IntegrityChecks next =
        replica(null, RunnerSettings.parse(cluster + "b".repeat(64), "runner.conf"));
    assertThat(new IntegrityCheckup(old).run(operator))
        .extracting(Check::outcome)
        .containsExactly(PASS, WARN);

    IntegrityReport report = next.check(operator.organisation(), Authority.SERVER);

    assertThat(findings(report)).containsExactly("modified image/bot");
    assertThat(report.tagged()).containsExactly("sidecar:1");
    assertThat(old.check(operator).findings()).isEmpty();
    team.ready(TestTeam.BRIEF);
    refuses("difference-outdated", () -> old.record(operator, report.difference(), List.of()));
    assertThat(next.record(operator, report.difference(), List.of()).findings()).isEmpty();
    assertThat(findings(old.check(operator))).containsExactly("modified image/bot");
  }

  @Test
  void theDatabasesOwnerCannotForgeRollBackOrRemoveAManifestUnseen() throws IOException {
    checks.check(operator);
    Files.writeString(lib.resolve("changed-1.0.jar"), "upgraded");
    checks.record(operator, checks.check(operator).difference(), List.of());
    String forged =
        new PinnedParts(2, Instant.now(), "server", new TreeMap<>())
            .sign(SigningKey.generate("countersign/manifest"));

    TestDatabase.asOwner(
        operator.organisation(), "update manifest set envelope = ? where number = 2", forged);
    assertThat(findings(checks.check(operator))).containsExactly("unreadable manifest");
    asOwner("update manifest set envelope = (select envelope from manifest where number = 1)");
    assertThat(findings(checks.check(operator))).containsExactly("unreadable manifest");
    asOwner("delete from manifest where number = 2");
    assertThat(findings(checks.check(operator))).containsExactly("missing manifest");
    asOwner("delete from manifest; delete from manifest_key");
    IntegrityReport report = checks.check(operator);
    assertThat(findings(report)).containsExactly("missing manifest");

    refuses("pin-dropped", () -> checks.record(operator, report.difference(), List.of()));
    assertThat(
            checks.record(operator, report.difference(), List.of("manifest")).manifest().number())
        .isEqualTo(3);
  }

  @Test
  void aTeamThatIsMadeLaterGetsTheDigestAtTheNextCheck(@TempDir Path folder) {
    String digest = checks.check(operator).manifest().digest();
    new TestTeam(folder, "later", operator).apply();

    checks.check(operator);
    checks.check(operator);

    assertThat(entries())
        .extracting(entry -> entry.data().path("manifest").asString())
        .containsExactly(digest);
  }
}
