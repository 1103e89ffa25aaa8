package org.countersign.core.task;

import java.time.Instant;

/**
 * As much of a task as a list shows.
 *
 * @param callWaits whether its run waits for a person's word on a tool call
 */
public record TaskLine(
    String team,
    String id,
    TaskState state,
    String objective,
    String reason,
    boolean callWaits,
    String repository,
    Instant updatedAt) {}
