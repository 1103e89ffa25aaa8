package org.countersign.core.request;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request that a task may reach more hosts.
 *
 * @param hosts left out, those that the gateway has refused it
 * @param expires such as 7d, 12h, 2030-01-31 or an instant
 */
public record AccessForm(
    String task,
    @Nullable List<String> hosts,
    @Nullable String expires,
    String reason,
    @Nullable String ticket) {}
