package org.countersign.core.task;

import java.time.Instant;

/** As much of a task as a list shows. */
public record TaskLine(
    String team,
    String id,
    TaskState state,
    String objective,
    String reason,
    String repository,
    Instant updatedAt) {}
