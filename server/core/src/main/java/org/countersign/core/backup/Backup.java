package org.countersign.core.backup;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.countersign.core.Named;

/**
 * One backup, as the label beside its file tells of it.
 *
 * @param schema the number of the database's last migration
 * @param sha256 of the encrypted file
 * @param recipients the public keys of those who can open it
 */
public record Backup(
    String id,
    Instant madeAt,
    Cause cause,
    int schema,
    long bytes,
    String sha256,
    List<String> recipients) {
  /** The time in UTC, and a random part. It names files. */
  public static final Pattern ID = Pattern.compile("[0-9]{8}-[0-9]{6}-[0-9a-f]{4}");

  public static final String FILE_ENDING = ".zip.age";

  /** Why it was taken. */
  public enum Cause implements Named {
    MANUAL,
    SCHEDULE,
    MIGRATION
  }

  public Backup {
    Objects.requireNonNull(madeAt);
    Objects.requireNonNull(cause);
    Objects.requireNonNull(sha256);
    recipients = List.copyOf(recipients);
  }

  public static String fileName(String id) {
    return id + FILE_ENDING;
  }

  /** What a clearance to restore it names. */
  public static String target(String id) {
    return "backup/" + id;
  }
}
