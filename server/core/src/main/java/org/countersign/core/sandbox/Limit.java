package org.countersign.core.sandbox;

import org.jspecify.annotations.Nullable;

/**
 * One limit, and whether somebody set it. A runner that cannot hold a limit refuses if it was set,
 * and reports it if it is the default.
 */
public record Limit<T>(T value, boolean set) {
  static <T> Limit<T> of(@Nullable T given, T standard) {
    return given == null ? new Limit<>(standard, false) : new Limit<>(given, true);
  }
}
