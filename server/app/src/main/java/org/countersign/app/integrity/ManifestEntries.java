package org.countersign.app.integrity;

import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.LockedLedger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.integrity.IntegrityReport;
import org.countersign.core.ledger.Chains;

/** What the ledgers of the operator's own organisation say of manifests. */
@Service
final class ManifestEntries {
  private static final String RECORDED = "manifest-recorded";
  private static final String CHECKED = "integrity-checked";
  private static final int MOST_NAMED = 20;

  private final Decisions decisions;
  private final Ledger ledger;

  @Inject
  ManifestEntries(Decisions decisions, Ledger ledger) {
    this.decisions = decisions;
    this.ledger = ledger;
  }

  /** The highest number that a ledger names, which shows a manifest that was taken away. */
  int lastNumber(Tx tx) {
    return Access.all(tx).stream()
        .flatMap(team -> entries(tx, team).stream())
        .mapToInt(entry -> entry.data().path("number").asInt(0))
        .max()
        .orElse(0);
  }

  void recorded(Tx tx, String actor, int number, String digest, IntegrityReport before) {
    Map<String, Object> data =
        new HashMap<>(Map.of("number", number, "manifest", digest, "dropped", before.lostPins()));
    data.put(
        "accepted", before.findings().stream().filter(finding -> finding.found() != null).count());
    if (before.manifest() != null) {
      data.put("previous", before.manifest().digest());
    }
    for (LockedTeam team : decisions.lockAll(tx, Access.all(tx))) {
      team.ledger().append(Chains.ORGANISATION, RECORDED, actor, data);
    }
  }

  /** Appends the report, unless the ledger's last word is the same. */
  void checked(Tx tx, TeamId team, String actor, IntegrityReport report) {
    LockedLedger locked = ledger.lock(tx, team);
    List<RecordedEntry> entries = entries(tx, team);
    if (!entries.isEmpty() && says(entries.getLast(), report)) {
      return;
    }
    Map<String, Object> data =
        new HashMap<>(
            Map.of("difference", report.difference(), "findings", report.findings().size()));
    if (report.manifest() != null) {
      data.putAll(
          Map.of("number", report.manifest().number(), "manifest", report.manifest().digest()));
    }
    if (!report.findings().isEmpty()) {
      data.put(
          "parts",
          report.findings().stream()
              .limit(MOST_NAMED)
              .map(finding -> finding.state().word() + " " + finding.part())
              .toList());
    }
    locked.append(Chains.ORGANISATION, CHECKED, actor, data);
  }

  private static boolean says(RecordedEntry entry, IntegrityReport report) {
    return entry.kind().equals(CHECKED)
        ? entry.data().path("difference").asString("").equals(report.difference())
        : report.findings().isEmpty()
            && report.manifest() != null
            && entry.data().path("manifest").asString("").equals(report.manifest().digest());
  }

  private List<RecordedEntry> entries(Tx tx, TeamId team) {
    try {
      return ledger.chain(tx, team, Chains.ORGANISATION).stream()
          .filter(entry -> entry.kind().equals(RECORDED) || entry.kind().equals(CHECKED))
          .toList();
    } catch (Refusal stopped) {
      // That team's own acts report it, and it must not hide what the others say.
      return List.of();
    }
  }
}
