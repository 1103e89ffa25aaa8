package org.countersign.core.integrity;

import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * One way in which an installation is not what its manifest says.
 *
 * @param pinned none for a part that the manifest does not list
 * @param found none for a part that is missing or unreadable
 */
public record Deviation(String part, State state, @Nullable String pinned, @Nullable String found) {
  /** Stands for the manifest itself, and so for all its pins. */
  public static final String MANIFEST = "manifest";

  /** Each of these is a finding. */
  public enum State implements Named {
    MODIFIED,
    MISSING,
    UNREADABLE,
    UNLISTED
  }

  /** Whether a new manifest would lose a pin by it. */
  public boolean dropsAPin() {
    return found == null && (pinned != null || part.equals(MANIFEST));
  }
}
