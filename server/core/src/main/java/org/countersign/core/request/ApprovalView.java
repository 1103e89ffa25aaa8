package org.countersign.core.request;

import org.countersign.core.CommitId;
import org.jspecify.annotations.Nullable;

/**
 * What the caller's approval of a task's head takes.
 *
 * @param statement the text to sign
 * @param relaxing whether the commit changes a trust root, or a security bot has halted it
 * @param problem why it would be refused, leaving the signature aside
 */
public record ApprovalView(
    CommitId commit,
    String statement,
    boolean relaxing,
    boolean signatureNeeded,
    boolean clearanceNeeded,
    @Nullable String problem) {}
