package org.countersign.core.schedule;

import org.jspecify.annotations.Nullable;

/**
 * An order for a schedule, with either a reminder or a brief.
 *
 * @param when a cron expression, or one date and time
 * @param falseAlarm an approver's reason to exempt what the scanner finds in the text
 */
public record NewSchedule(
    String when,
    String zone,
    @Nullable String reminder,
    @Nullable String brief,
    @Nullable String falseAlarm) {}
