package org.countersign.core.goal;

import java.time.Instant;
import org.countersign.core.task.TaskState;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * A task, as its goal sees it.
 *
 * @param done merged, or ready with a result that is not a commit
 * @param result once it is done: the delivered commit's id, or else the bot's summary
 */
public record GoalTask(
    String id,
    String objective,
    TaskState state,
    String reason,
    boolean done,
    @Nullable String result,
    DataClass dataClass,
    Instant updatedAt) {}
