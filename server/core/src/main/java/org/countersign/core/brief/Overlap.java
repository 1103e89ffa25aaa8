package org.countersign.core.brief;

import org.jspecify.annotations.Nullable;

/**
 * Two globs that can match the same file.
 *
 * @param example such a file; null where the globs were too many or too long to tell, which counts
 *     as an overlap
 */
public record Overlap(String glob, String other, @Nullable String example) {}
