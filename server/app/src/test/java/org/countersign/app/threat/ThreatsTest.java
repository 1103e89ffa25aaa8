package org.countersign.app.threat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.app.threat.FeedServer.CVE;
import static org.countersign.app.threat.FeedServer.CVE_LOG;
import static org.countersign.app.threat.FeedServer.EPSS;
import static org.countersign.app.threat.FeedServer.KEV;
import static org.countersign.app.threat.FeedServer.NPM;
import static org.countersign.app.threat.FeedServer.NPM_CHANGES;
import static org.countersign.app.threat.FeedServer.PAD;
import static org.countersign.app.threat.FeedServer.delta;
import static org.countersign.app.threat.FeedServer.kev;
import static org.countersign.app.threat.FeedServer.ok;
import static org.countersign.app.threat.FeedServer.zip;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.countersign.app.audit.Audits;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Roles;
import org.countersign.app.permit.PermitChanges;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestClock;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.core.threat.Advisory;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.Snapshot;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings.Mode;
import org.countersign.core.threat.ThreatStanding;
import org.countersign.core.threat.ThreatView;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreatsTest {
  private static final List<Feed> ALL = List.of(Feed.values());

  @AutoClose private final FeedServer server = new FeedServer();
  private final Caller admin = Services.newPerson(TestDatabase.newOrganisation(), true);
  private final UUID organisation = admin.organisation();
  private final Threats threats = get(Threats.class);
  private final ThreatChanges changes = get(ThreatChanges.class);
  private final Refreshes refreshes = get(Refreshes.class);

  ThreatsTest() throws IOException {}

  @Test
  void whileItIsOffNobodyIsCalled() {
    changes.apply(admin, ThreatChange.ofMirrors(server.mirrors()));
    refuses("threats-not-fetched", () -> refreshes.request(admin));
    TestDatabase.asOwner(
        organisation,
        "insert into threat_turn (feed, due) values ('KEV', now() - interval '1 hour')");
    refreshes.refresh(organisation, ALL);

    assertThat(server.asked).isEmpty();
    assertThat(threats.standing(organisation)).isEqualTo(new ThreatStanding.Off());
    refuses(
        "role-missing",
        () ->
            changes.apply(Services.newPerson(organisation, false), ThreatChange.of(Mode.BUNDLES)));
  }

  @Test
  void anAdvisoryJoinsAllFeedsAndKeepsItsFirstSight() throws IOException {
    server.turnOn(admin);

    assertThat(view().feeds())
        .hasSize(10)
        .allMatch(line -> line.state() == Snapshot.State.FRESH && !line.busy());
    assertThat(threats.standing(organisation)).isInstanceOf(ThreatStanding.Fresh.class);
    Advisory first = advisories().getFirst();
    assertThat(first)
        .extracting(
            Advisory::id, Advisory::severity, Advisory::score, Advisory::exploited, Advisory::epss)
        .containsExactly("OSV-1", Advisory.Severity.HIGH, 7.5, true, 0.91);
    assertThat(threats.extract(organisation, List.of(PAD), 5000))
        .contains(
            "OSV-1, npm pad (introduced 0, fixed 2.0.0), high, exploited",
            "LLM10",
            CVE + ": Pad runs code");
    assertThat(threats.extract(organisation, List.of(PAD), 300))
        .hasSizeLessThanOrEqualTo(300)
        .contains("OSV-1")
        .endsWith("(More is left out.)\n");
    assertThat(threats.advisories(TestDatabase.newOrganisation(), List.of(PAD))).isEmpty();

    server.serve(
        NPM,
        zip(List.of(server.osv("OSV-1", "npm", "pad", ""), server.osv("MAL-1", "npm", "pad", ""))));
    later(Duration.ofHours(7), () -> refreshes.refresh(organisation, ALL));
    assertThat(advisories())
        .extracting(
            Advisory::id,
            Advisory::malicious,
            advisory -> advisory.firstSeen().isAfter(first.firstSeen()))
        .containsExactly(tuple("MAL-1", true, true), tuple("OSV-1", false, false));
  }

  @Test
  void aFailedFetchLeavesTheSnapshotToGrowStale() throws IOException {
    server.turnOn(admin);
    Snapshot good = line(Feed.OSV_NPM).snapshot();
    byte[] archive = zip(List.of(server.osv("OSV-2", "npm", "pad", "")));
    server.serve(NPM, Arrays.copyOf(archive, archive.length - 30));
    server.routes.remove(EPSS);

    later(
        Duration.ofHours(23),
        () -> assertThat(threats.standing(organisation)).isInstanceOf(ThreatStanding.Fresh.class));
    later(
        Duration.ofHours(25),
        () -> {
          refreshes.refresh(organisation, ALL);
          assertThat(line(Feed.OSV_NPM).snapshot()).isEqualTo(good);
          assertThat(line(Feed.OSV_NPM).failure()).contains("cut short");
          assertThat(threats.standing(organisation))
              .isEqualTo(
                  new ThreatStanding.Unusable(
                      "The snapshot of OSV npm is older than 24 hours.",
                      "New npm dependencies cannot be checked."));
          assertThat(threats.standing(organisation, List.of(Ecosystem.GO)))
              .isInstanceOf(ThreatStanding.Fresh.class);
          assertThat(advisories())
              .extracting(Advisory::id, Advisory::epss)
              .containsExactly(tuple("OSV-1", null));
        });
    assertThat(view().problem())
        .contains(
            "The snapshot of CISA KEV, OSV Maven, OSV PyPI, OSV Go, OSV Cargo is dated in the future.");
  }

  @Test
  void aSnapshotRelabelledInTheDatabaseIsRefused() {
    server.turnOn(admin);
    Instant time = line(Feed.OSV_NPM).snapshot().time();
    TestDatabase.asOwner(
        organisation,
        "update threat_snapshot set snapshot = replace(snapshot, ?, ?) where feed = 'OSV_NPM'",
        time.toString(),
        time.plusSeconds(60).toString());
    TestDatabase.asOwner(
        organisation,
        "update threat_snapshot set (snapshot, seal) = (select snapshot, seal from threat_snapshot where feed = 'KEV') where feed = 'OSV_GO'");

    assertThat(view().problem()).contains("OSV npm, OSV Go was changed in the database");
    refuses("threat-snapshot-altered", this::advisories);
    server.refresh(admin);
    assertThat(view().problem()).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update threat_shard set lines = replace(lines, '2.0.0', '0.0.1')",
        "delete from threat_shard where lines like 'pad%'"
      })
  void rowsChangedInTheDatabaseAreRefusedAndNoIncrementBuildsOnThem(String edit) {
    server.turnOn(admin);
    List<Advisory> before = advisories();
    TestDatabase.asOwner(organisation, edit);
    refuses("threat-snapshot-altered", this::advisories);

    server.serve(NPM_CHANGES, "2020-01-01T00:00:00Z,OSV-1\n");
    server.refresh(admin);
    assertThat(advisories())
        .extracting(Advisory::ranges)
        .containsExactly(before.getFirst().ranges());
  }

  @Test
  void turningItOffIsOnRecordAndCannotBeDoneInTheDatabase(@TempDir Path folder) {
    TestTeam team = new TestTeam(folder, "core", admin);
    team.apply();
    changes.apply(admin, ThreatChange.of(Mode.BUNDLES));
    changes.apply(admin, ThreatChange.of(Mode.OFF));
    assertThat(get(ThreatViews.class).latelyTurnedOff(Services.newPerson(organisation, false)))
        .get()
        .extracting(ThreatView.TurnedOff::by)
        .isEqualTo("test");
    Map.Entry<String, String> off =
        TestDatabase.database()
            .call(
                organisation,
                tx ->
                    tx.one(
                        "select settings, seal from threat_setting",
                        row -> Map.entry(row.getString(1), row.getString(2))));
    changes.apply(admin, ThreatChange.of(Mode.BUNDLES));
    assertThat(view().turnedOff()).isNull();

    team.asOwner("update threat_setting set settings = replace(settings, 'bundles', 'off')");
    assertThat(view().problem()).contains("settings of threat intelligence were changed");
    team.asOwner("update threat_setting set settings = ?, seal = ?", off.getKey(), off.getValue());
    assertThat(view().problem()).contains("settings of threat intelligence were changed");
    team.asOwner("delete from threat_setting");
    assertThat(view().problem()).contains("settings of threat intelligence were changed");
    refuses(
        "threat-settings-altered", () -> changes.apply(admin, ThreatChange.ofMirrors(Map.of())));

    changes.apply(admin, ThreatChange.of(Mode.OFF));
    assertThat(threats.standing(organisation)).isEqualTo(new ThreatStanding.Off());
    assertThat(
            TestDatabase.database()
                .<List<RecordedEntry>>call(
                    organisation,
                    tx -> get(Ledger.class).chain(tx, Access.all(tx).getFirst(), "threats")))
        .extracting(RecordedEntry::kind)
        .containsExactly(
            "threats-turned-on", "threats-turned-off", "threats-turned-on", "threats-turned-off");
    assertThat(get(Audits.class).of(admin, team.name).findings()).isEmpty();
  }

  @Test
  void anInternalMirrorNeedsThePermitWhenItIsSetAndWhenItIsUsed() {
    Caller tenant = Services.newPerson(organisation, false);
    get(Roles.class).set(admin, tenant.person().toString(), Set.of(OrganisationRole.ADMIN));
    refuses("not-permitted", () -> changes.apply(tenant, ThreatChange.ofMirrors(server.mirrors())));
    refuses(
        "bad-value",
        () ->
            changes.apply(tenant, ThreatChange.ofMirrors(Map.of("osv", "https://me@mirror.test"))));
    refuses(
        "bad-value",
        () -> changes.apply(tenant, new ThreatChange(null, List.of(Feed.KEV), null, null, null)));

    changes.apply(admin, ThreatChange.ofMirrors(server.mirrors()));
    get(PermitChanges.class).remove(admin, null, "127.0.0.1:" + server.port());
    server.turnOn(tenant);
    assertThat(server.asked).isEmpty();
    assertThat(line(Feed.KEV).failure()).contains("not permitted");
  }

  @Test
  @Timeout(60)
  void oneServerFetchesAtATimeAndOneThatLostItsTurnStoresNothing() throws Exception {
    changes.apply(admin, new ThreatChange(Mode.FETCH, null, server.mirrors(), null, null));
    CompletableFuture<Boolean> asked = new CompletableFuture<>();
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    server.inTurn(
        KEV,
        exchange -> {
          asked.complete(true);
          answer.join();
          ok(kev(server.earlier, CVE)).handle(exchange);
        },
        ok(kev(server.earlier, CVE, "CVE-2026-1002")));
    Thread slow =
        Thread.startVirtualThread(() -> refreshes.refresh(organisation, List.of(Feed.KEV)));
    asked.join();

    refreshes.refresh(organisation, List.of(Feed.KEV));
    assertThat(server.asked).hasSize(1);
    assertThat(line(Feed.KEV).fetched()).isZero();

    later(Turns.HOLD.plusSeconds(1), () -> refreshes.refresh(organisation, List.of(Feed.KEV)));
    answer.complete(true);
    slow.join();
    assertThat(line(Feed.KEV).snapshot().records()).isEqualTo(2);
  }

  @Test
  void turningItOffEndsAFetchBeforeItsNextRequest() {
    changes.apply(admin, new ThreatChange(Mode.FETCH, null, server.mirrors(), null, null));
    server.routes.put(
        CVE_LOG,
        exchange -> {
          changes.apply(admin, ThreatChange.of(Mode.OFF));
          ok("[" + delta(server.earlier, "CVE-2026-12345") + "]").handle(exchange);
        });
    refreshes.refresh(organisation, List.of(Feed.CVE, Feed.NVD));
    assertThat(server.asked).containsExactly(CVE_LOG);
  }

  static void later(Duration time, Runnable work) {
    TestClock.advance(Thread.currentThread(), time);
    try {
      work.run();
    } finally {
      TestClock.advance(Thread.currentThread(), time.negated());
    }
  }

  private List<Advisory> advisories() {
    return threats.advisories(organisation, List.of(PAD));
  }

  private ThreatView view() {
    return get(ThreatViews.class).of(admin);
  }

  private ThreatView.FeedLine line(Feed feed) {
    return view().feeds().stream().filter(line -> line.feed() == feed).findFirst().orElseThrow();
  }
}
