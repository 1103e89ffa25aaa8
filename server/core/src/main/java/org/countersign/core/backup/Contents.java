package org.countersign.core.backup;

import java.time.Instant;
import java.util.List;

/**
 * The first part of a backup.
 *
 * @param checkpoints each ledger's newest signed note from just before the database was read
 */
public record Contents(
    String format, String id, Instant madeAt, int schema, List<String> checkpoints) {
  public static final String FORMAT = "countersign-backup/1";
}
