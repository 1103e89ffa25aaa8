package org.countersign.core.backup;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An installation's backups, newest first.
 *
 * @param folder none if there is no place for them
 * @param keyFile the file on the server that opens new backups, if it holds one
 * @param failure why this server's last backup failed
 * @param restore the last one, if the installation came from a backup
 */
public record BackupList(
    @Nullable String folder,
    List<String> mirrors,
    @Nullable String keyFile,
    @Nullable String schedule,
    @Nullable Instant next,
    int keep,
    boolean running,
    @Nullable String failure,
    List<Kept> backups,
    @Nullable Restored restore) {
  /** A backup, and the mirrors that lack it. */
  public record Kept(Backup backup, List<String> unmirrored) {}
}
