package org.countersign.core.scan;

import java.util.List;

/** What the findings come to. JSON has these names as they stand. */
public enum Verdict {
  PASS,
  CONDITIONAL_PASS,
  HALT;

  public static Verdict of(List<Finding> findings) {
    if (findings.stream().anyMatch(finding -> finding.severity() == Severity.HIGH)) {
      return HALT;
    }
    return findings.isEmpty() ? PASS : CONDITIONAL_PASS;
  }
}
