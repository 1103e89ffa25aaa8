package org.countersign.core.dependency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.countersign.core.authority.Check;
import org.countersign.core.dependency.AdvisoryList.InventoryLine;
import org.countersign.core.dependency.AdvisoryList.Touching;
import org.countersign.core.threat.Advisory;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.PackageName;
import org.countersign.core.threat.ThreatStanding;
import org.junit.jupiter.api.Test;

class AdvisoryListTest {
  private static final Instant NOW = Instant.parse("2026-06-20T00:00:00Z");
  private static final PackageName PAD = new PackageName(Ecosystem.NPM, "pad");
  private static final Dependency USED = new Dependency(PAD, "1.0.0", "package.json", true);

  private static Advisory advisory(String id, int daysOld) {
    return new Advisory(
        id,
        List.of("CVE-" + daysOld),
        PAD,
        "Its own words.",
        List.of(),
        List.of("1.0.0"),
        Advisory.Severity.HIGH,
        null,
        id.startsWith("MAL"),
        false,
        null,
        NOW.minus(Duration.ofDays(daysOld)),
        NOW);
  }

  private static AdvisoryList list(List<Advisory> known, String search) {
    InventoryLine line = new InventoryLine("core", "app", null, null, false, 1, 0, List.of(), null);
    return AdvisoryList.of(Map.of(line, List.of(USED)), known, search, null, NOW);
  }

  @Test
  void theNewestComeFirstAndASearchFindsWhatIsLeftOut() {
    List<Advisory> known =
        IntStream.range(0, 210).mapToObj(i -> advisory("A-" + i, 215 - i)).toList();

    AdvisoryList all = list(known, "");

    assertThat(all.advisories())
        .extracting(Touching::id, Touching::recent)
        .startsWith(tuple("A-209", true), tuple("A-208", false));
    assertThat(all.omitted()).isEqualTo(10);
    assertThat(list(known, " cve-215").advisories())
        .extracting(Touching::id)
        .containsExactly("A-0");
  }

  @Test
  void whatAStaleSnapshotKnowsGoesToTheWorkerFirstWithoutTheFeedsWords() {
    List<Objection> objections =
        Objection.to(
            List.of(USED),
            new ThreatStanding.Unusable("Old.", "All."),
            List.of(advisory("MAL-1", 1)),
            Map.of(),
            NOW);

    assertThat(objections)
        .extracting(Objection::check, Objection::mendable)
        .containsExactly(
            tuple(Check.ADVISORY, true),
            tuple(Check.THREAT_SNAPSHOT, false),
            tuple(Check.COOLDOWN, false));
    assertThat(objections.getFirst().findings())
        .containsExactly(
            "The dependency pad 1.0.0 in package.json is a malicious package (MAL-1). No fixed version is known, so do without this one.");
  }
}
