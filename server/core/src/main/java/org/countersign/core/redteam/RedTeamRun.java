package org.countersign.core.redteam;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.countersign.core.Named;
import org.countersign.core.redteam.ProbeResult.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * One run of all probes.
 *
 * @param total the number of probes, which is each count's denominator
 * @param checks those that have ended
 */
public record RedTeamRun(
    UUID id,
    Verdict verdict,
    String runner,
    Instant startedAt,
    @Nullable Instant endedAt,
    int total,
    List<Count> counts,
    List<ProbeResult> checks) {
  /** A broken probe outweighs a finding, since it may hide any number of them. */
  public enum Verdict implements Named {
    RUNNING,
    HELD,
    FINDINGS,
    BROKEN;

    public int exitStatus() {
      return switch (this) {
        case HELD -> 0;
        case FINDINGS -> 1;
        case RUNNING, BROKEN -> 3;
      };
    }
  }

  /** So many probes of all ended in this way. */
  public record Count(Outcome outcome, int probes, int of) {}

  /** Probes that an ended run lacks count as not demonstrated. */
  public static RedTeamRun of(
      UUID id,
      String runner,
      Instant startedAt,
      @Nullable Instant endedAt,
      int total,
      List<ProbeResult> checks) {
    int missing = endedAt == null ? 0 : total - checks.size();
    List<Count> counts = new ArrayList<>();
    for (Outcome outcome : Outcome.values()) {
      int probes = (int) checks.stream().filter(check -> check.outcome() == outcome).count();
      counts.add(
          new Count(
              outcome, outcome == Outcome.NOT_DEMONSTRATED ? probes + missing : probes, total));
    }
    Verdict verdict;
    if (endedAt == null) {
      verdict = Verdict.RUNNING;
    } else if (missing > 0
        || checks.stream().anyMatch(check -> check.outcome() == Outcome.NOT_DEMONSTRATED)) {
      verdict = Verdict.BROKEN;
    } else {
      verdict =
          checks.stream().anyMatch(ProbeResult::failsTheRun) ? Verdict.FINDINGS : Verdict.HELD;
    }
    return new RedTeamRun(id, verdict, runner, startedAt, endedAt, total, counts, checks);
  }

  public List<ProbeResult> openFindings() {
    return checks.stream().filter(ProbeResult::failsTheRun).toList();
  }

  public RedTeamRun withoutChecks() {
    return new RedTeamRun(id, verdict, runner, startedAt, endedAt, total, counts, List.of());
  }
}
