package org.countersign.core.task;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tasks, newest first. {@code next} is the cursor of the following page. */
public record TaskPage(List<TaskView> tasks, @Nullable String next) {}
