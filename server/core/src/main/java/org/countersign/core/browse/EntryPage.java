package org.countersign.core.browse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Entries, newest first. {@code next} is the cursor of the following page. */
public record EntryPage(List<EntryView> entries, @Nullable String next) {}
