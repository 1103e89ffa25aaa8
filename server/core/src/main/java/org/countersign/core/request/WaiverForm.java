package org.countersign.core.request;

import java.util.List;
import org.countersign.core.authority.Check;
import org.jspecify.annotations.Nullable;

/**
 * A request for a waiver. What is left out is filled in from the refusal at which the task stopped.
 *
 * @param expires such as 7d, 12h, 2030-01-31 or an instant
 */
public record WaiverForm(
    @Nullable Check check,
    @Nullable String repository,
    @Nullable String task,
    @Nullable String commit,
    @Nullable List<String> paths,
    @Nullable String expires,
    @Nullable Integer maxUses,
    String reason,
    String ticket) {}
