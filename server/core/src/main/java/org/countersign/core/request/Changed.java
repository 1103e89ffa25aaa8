package org.countersign.core.request;

import org.jspecify.annotations.Nullable;

/**
 * What came of asking for a change.
 *
 * @param applied false while it waits for approval
 * @param request null for a narrowing, which needs none
 */
public record Changed(boolean applied, @Nullable String request) {
  public static final Changed AT_ONCE = new Changed(true, null);
}
