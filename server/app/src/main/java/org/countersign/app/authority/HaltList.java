package org.countersign.app.authority;

import java.util.List;
import org.countersign.core.request.HaltView;
import org.jspecify.annotations.Nullable;

/** Newest first. {@code next} is the {@code after} of the next page, if there is one. */
public record HaltList(List<HaltView> halts, @Nullable String next) {}
