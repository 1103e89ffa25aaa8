package org.countersign.core.task;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Waived;
import org.countersign.core.dependency.DependencyReport;
import org.countersign.core.security.Occasion;
import org.jspecify.annotations.Nullable;

/**
 * What the gate found for one commit.
 *
 * @param green whether each check was met or waived
 * @param findings why it is red, and what was waived, a sentence each
 * @param gateFilesChanged the changed files that define the gate itself
 * @param trustRootsChanged the changed files from which harnesses take instructions
 * @param unmet why it is red, if a waiver could lift that
 * @param filesDeleted those that were only moved are not counted
 * @param scan absent where an earlier release ran the gate
 * @param securityCalledFor why it needs a security verdict; absent if it needs none
 * @param dependencies absent while threat intelligence is off, and where an earlier check failed
 * @param commands the names of those that ran; absent where the repository has only one
 */
public record GateResult(
    CommitId commit,
    boolean green,
    List<String> findings,
    List<String> gateFilesChanged,
    List<String> trustRootsChanged,
    List<Waived> waivers,
    @Nullable Unmet unmet,
    int filesDeleted,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ScanResult scan,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Occasion> securityCalledFor,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable DependencyReport dependencies,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> commands) {

  /** A commit that deletes so many files needs a clearance. */
  public static final int BULK = 100;

  public GateResult(
      CommitId commit, boolean green, List<String> findings, List<String> gateFilesChanged) {
    this(
        commit,
        green,
        findings,
        gateFilesChanged,
        List.of(),
        List.of(),
        null,
        0,
        null,
        null,
        null,
        null);
  }

  /** Nothing else is checked, and none of the commit's code is run. */
  public static GateResult halted(CommitId commit, ScanResult scan) {
    String finding =
        "The scanner halts on what the change adds (%s)."
            .formatted(String.join(", ", ScanResult.rules(scan.high())));
    return new GateResult(commit, false, List.of(finding), List.of()).withScan(scan);
  }

  public GateResult withScan(@Nullable ScanResult other) {
    return new GateResult(
        commit,
        green,
        findings,
        gateFilesChanged,
        trustRootsChanged,
        waivers,
        unmet,
        filesDeleted,
        other,
        securityCalledFor,
        dependencies,
        commands);
  }

  public GateResult calling(List<Occasion> occasions) {
    return new GateResult(
        commit,
        green,
        findings,
        gateFilesChanged,
        trustRootsChanged,
        waivers,
        unmet,
        filesDeleted,
        scan,
        occasions.isEmpty() ? null : occasions,
        dependencies,
        commands);
  }

  /** Whether it is red for something that no worker can mend. */
  public boolean stalls() {
    return dependencies != null && dependencies.outcome() == DependencyReport.Outcome.STALLED;
  }
}
