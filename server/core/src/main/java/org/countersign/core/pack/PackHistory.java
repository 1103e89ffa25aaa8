package org.countersign.core.pack;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.countersign.core.Named;
import org.countersign.core.team.RoleTool;
import org.jspecify.annotations.Nullable;

/**
 * The versions of an organisation's or a team's pack, and what the newest gives each role.
 *
 * @param versions newest first
 * @param notApplied tools that a release or an extension would give, and that no bot has
 */
public record PackHistory(
    List<Version> versions, SortedMap<String, List<RoleTool>> tools, List<String> notApplied) {
  /** Whose part has changed. */
  public enum Part implements Named {
    RELEASE,
    ORGANISATION,
    TEAM
  }

  /**
   * One version.
   *
   * @param digest of the pack, as a task of one of the pack's own classes records it
   * @param entry in a team's history, the number of its ledger entry
   */
  public record Version(
      int number, Part part, String by, Instant at, String digest, @Nullable Long entry) {}
}
