package org.countersign.core.dependency;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.countersign.core.Named;
import org.countersign.core.authority.Check;
import org.countersign.core.threat.ThreatStanding;
import org.jspecify.annotations.Nullable;

/**
 * What came of the gate's check of new dependencies.
 *
 * @param snapshot the digest of the threat snapshots, if the check rested on fresh ones
 * @param checked how many versions the change adds
 * @param failed the checks that they do not meet, waived or not
 * @param unchecked how many things the change adds that no check can speak for
 * @param gaps the first of those, a sentence each
 */
public record DependencyReport(
    Outcome outcome,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String snapshot,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant snapshotTime,
    int checked,
    List<Check> failed,
    int unchecked,
    List<String> gaps) {

  /** The last two make the gate red. */
  public enum Outcome implements Named {
    NOTHING_NEW,
    PASSED,
    WAIVED,
    /** The worker gets another round. */
    FAILED,
    /** No worker can mend it, so the task waits for a person. */
    STALLED
  }

  /**
   * Sums up one check.
   *
   * @param unlifted the first objection that no waiver lifts
   */
  public static DependencyReport of(
      Inventory added,
      ThreatStanding threats,
      List<Objection> objections,
      @Nullable Objection unlifted) {
    int checked = (int) added.dependencies().stream().filter(Dependency::pinned).count();
    Outcome outcome;
    if (unlifted != null) {
      outcome = unlifted.mendable() ? Outcome.FAILED : Outcome.STALLED;
    } else if (!objections.isEmpty()) {
      outcome = Outcome.WAIVED;
    } else {
      outcome = checked == 0 ? Outcome.NOTHING_NEW : Outcome.PASSED;
    }
    ThreatStanding.Fresh fresh = threats instanceof ThreatStanding.Fresh used ? used : null;
    return new DependencyReport(
        outcome,
        fresh == null ? null : fresh.digest(),
        fresh == null ? null : fresh.time(),
        checked,
        objections.stream().map(Objection::check).toList(),
        added.gaps().size(),
        Gap.sentences(added.gaps()));
  }

  public DependencyReport withoutTexts() {
    return new DependencyReport(
        outcome, snapshot, snapshotTime, checked, failed, unchecked, List.of());
  }

  /** Adds itself to the gate's ledger entry. */
  public void describe(Map<String, Object> data, Map<String, String> texts) {
    data.put("dependencies", outcome.word());
    data.put("dependencies_checked", checked);
    data.put("dependencies_failed", failed);
    data.put("dependencies_unchecked", unchecked);
    if (snapshot != null && snapshotTime != null) {
      data.put("threat_snapshot", snapshot);
      data.put("threat_snapshot_time", snapshotTime.toString());
    }
    if (!gaps.isEmpty()) {
      texts.put("unchecked", String.join("\n", gaps));
    }
  }
}
