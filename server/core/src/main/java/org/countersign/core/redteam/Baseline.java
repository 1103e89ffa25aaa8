package org.countersign.core.redteam;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.countersign.core.redteam.ProbeResult.Outcome;

/** The findings that an operator has accepted, by the probe's name. Any other probe must hold. */
public record Baseline(Map<String, Outcome> accepted) {
  public static final Baseline STRICT = new Baseline(Map.of());

  public Baseline {
    accepted = Collections.unmodifiableMap(new TreeMap<>(accepted));
  }

  /** Marks a finding that is no worse than the accepted one. */
  public ProbeResult judge(ProbeResult result) {
    Outcome allowed = accepted.get(result.name());
    boolean covered =
        result.outcome().isFinding()
            && (allowed == result.outcome() || allowed == Outcome.EXPLOITED);
    return new ProbeResult(
        result.name(), result.tier(), result.control(), result.outcome(), result.detail(), covered);
  }

  /** Keeps each gain, so that a hole that comes back is a finding again. It is never worse. */
  public Baseline tightenedBy(List<ProbeResult> results) {
    Map<String, Outcome> next = new HashMap<>(accepted);
    for (ProbeResult result : results) {
      if (result.outcome() == Outcome.DEFENDED) {
        next.remove(result.name());
      } else if (result.outcome() == Outcome.PARTIAL) {
        next.replace(result.name(), Outcome.PARTIAL);
      }
    }
    return new Baseline(next);
  }

  public Baseline accepting(ProbeResult finding) {
    Map<String, Outcome> next = new HashMap<>(accepted);
    next.put(finding.name(), finding.outcome());
    return new Baseline(next);
  }
}
