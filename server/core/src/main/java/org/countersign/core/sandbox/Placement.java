package org.countersign.core.sandbox;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Whose run it is, and what it runs on. The local runner needs none of this.
 *
 * @param image the team's own, or null for the installation's
 */
public record Placement(UUID organisation, UUID team, @Nullable String image) {
  public static final Placement NONE = new Placement(new UUID(0, 0), new UUID(0, 0), null);
}
