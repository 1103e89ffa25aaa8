package org.countersign.app.git;

import org.countersign.core.task.Diff;

/**
 * One touched path. A rename is a deletion and an addition.
 *
 * @param path the true name; bytes that are not UTF-8 stand as {@code \xNN}
 * @param oldMode git's octal mode, {@code 000000} where there is no file
 */
public record Change(String path, Diff.Change kind, String oldMode, String newMode) {}
