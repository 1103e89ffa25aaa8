package org.countersign.core.scan;

import java.util.List;

/**
 * What one text holds.
 *
 * @param omitted how many more were found than are listed. Nobody can have exempted those.
 * @param binary whether only the rules for binary files were applied
 */
public record Scan(List<Finding> findings, long omitted, boolean binary) {
  public Scan {
    findings = List.copyOf(findings);
  }

  public Verdict verdict() {
    return Verdict.of(findings);
  }
}
