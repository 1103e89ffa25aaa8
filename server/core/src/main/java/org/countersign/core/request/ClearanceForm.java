package org.countersign.core.request;

import org.countersign.core.authority.Effect;
import org.jspecify.annotations.Nullable;

/** A request for a clearance: for the merge of a task's head, or for any act, target and digest. */
public record ClearanceForm(
    @Nullable String task,
    @Nullable Effect act,
    @Nullable String target,
    @Nullable String digest,
    @Nullable String expires,
    String reason,
    @Nullable String ticket) {}
