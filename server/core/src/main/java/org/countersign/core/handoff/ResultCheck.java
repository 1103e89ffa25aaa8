package org.countersign.core.handoff;

import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.evidence.Verification;
import org.countersign.core.task.Diff;
import org.countersign.core.task.ScanResult;
import org.jspecify.annotations.Nullable;

/**
 * What the server has found of a result that a peer returned. Only a sound one has more than its
 * problem.
 *
 * @param base that of the brief
 * @param evidence what the peer's evidence tells
 * @param scan what the gate's scanner will find in the change, with the exemptions of now
 */
public record ResultCheck(
    boolean sound,
    @Nullable String code,
    @Nullable String problem,
    @Nullable CommitId base,
    @Nullable CommitId commit,
    @Nullable Verification evidence,
    @Nullable Diff diff,
    @Nullable ScanResult scan) {
  public static ResultCheck failed(Refusal why) {
    return new ResultCheck(false, why.code(), why.getMessage(), null, null, null, null, null);
  }
}
