package org.countersign.core.task;

import java.util.List;
import org.countersign.core.CommitId;

/**
 * What the gate found for one commit.
 *
 * @param findings why it is red, a sentence each
 * @param gateFilesChanged the changed files that define the gate itself
 */
public record GateResult(
    CommitId commit, boolean green, List<String> findings, List<String> gateFilesChanged) {}
