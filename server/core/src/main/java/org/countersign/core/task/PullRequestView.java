package org.countersign.core.task;

import org.jspecify.annotations.Nullable;

/**
 * A task's latest pull request.
 *
 * @param url its page, unless the forge gave no web address
 */
public record PullRequestView(long number, @Nullable String url) {}
