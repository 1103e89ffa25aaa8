package org.countersign.core.backup;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A restore, and what each team lost by it.
 *
 * @param clearance none while its halts cannot be retracted yet
 */
public record Restored(
    String backup,
    String sha256,
    Instant madeAt,
    Instant restoredAt,
    @Nullable String clearance,
    List<Gap> gaps) {
  /**
   * One team's ledger against the newest checkpoint that is known of it.
   *
   * @param entries how many the backup holds
   * @param known how many there were at least
   * @param halt the one that the restore raised; none while that could not be recorded
   */
  public record Gap(
      String organisation,
      String team,
      long entries,
      long known,
      @Nullable String halt,
      boolean halted) {}
}
