package org.countersign.core.task;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.countersign.core.scan.Finding;
import org.countersign.core.scan.Severity;
import org.countersign.core.scan.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What the scanner found in what a commit adds. A finding on line 0 is in the file's name.
 *
 * @param findings those that no exemption covers, the high ones first
 * @param omitted how many more there are than are listed
 * @param exempted the first of those that an exemption covers
 * @param exemptions the ids of all exemptions that the verdict rests on
 * @param halt the id of the halt that a HALT raises
 */
public record ScanResult(
    Verdict verdict,
    List<Finding> findings,
    long omitted,
    List<Finding> exempted,
    List<String> exemptions,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String halt) {

  public boolean halts() {
    return verdict == Verdict.HALT;
  }

  public List<Finding> high() {
    return findings.stream().filter(finding -> finding.severity() == Severity.HIGH).toList();
  }
}
