package org.countersign.core.task;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Optional;
import org.countersign.core.scan.Finding;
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

  /** The HALT that a task has stopped at, until a person settles it. */
  public static Optional<ScanResult> alarm(TaskState state, @Nullable GateResult gate) {
    return Optional.ofNullable(gate)
        .filter(_ -> state == TaskState.HALTED || state == TaskState.BLOCKED)
        .map(GateResult::scan)
        .filter(ScanResult::halts);
  }

  /** Such as {@code deploy/.env:2}, or the path alone for a finding in the name. */
  public static String place(Finding finding) {
    return finding.line() == 0 ? finding.path() : finding.path() + ":" + finding.line();
  }

  /** A line for each: place, severity, rule and what that means. */
  public static List<String> lines(List<Finding> findings) {
    return findings.stream()
        .map(each ->
            String.join(
                " ",
                place(each) + ":",
                each.severity().word(),
                each.rule().word() + ":",
                each.rule().description()))
        .toList();
  }

  public static List<String> rules(List<Finding> findings) {
    return findings.stream().map(finding -> finding.rule().word()).distinct().sorted().toList();
  }

  /** For a scan that is only shown, and so raises no halt. */
  public ScanResult withoutHalt() {
    return new ScanResult(verdict, findings, omitted, exempted, exemptions, null);
  }

  public boolean halts() {
    return verdict == Verdict.HALT;
  }

  public List<Finding> high() {
    return findings.stream().filter(Finding::halts).toList();
  }
}
