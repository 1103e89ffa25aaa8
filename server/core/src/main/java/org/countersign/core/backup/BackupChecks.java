package org.countersign.core.backup;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What came of reading backups again. */
public record BackupChecks(boolean valid, List<Copy> copies) {
  /**
   * One file.
   *
   * @param opened whether it was also decrypted, and each part compared with its digest
   */
  public record Copy(String id, String file, boolean opened, @Nullable String problem) {}

  public static BackupChecks of(List<Copy> copies) {
    return new BackupChecks(copies.stream().allMatch(copy -> copy.problem() == null), copies);
  }
}
