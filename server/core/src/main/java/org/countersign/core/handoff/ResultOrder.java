package org.countersign.core.handoff;

import org.jspecify.annotations.Nullable;

/**
 * What a lead fills in to tell a peer what became of its brief: one of the first two.
 *
 * @param commit the approved one, which is to go back
 * @param report why no change does
 * @param falseAlarm an approver's reason to exempt what the scanner finds
 */
public record ResultOrder(
    @Nullable String commit, @Nullable String report, @Nullable String falseAlarm) {}
