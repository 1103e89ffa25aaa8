package org.countersign.core.records;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.countersign.core.Named;
import org.jspecify.annotations.Nullable;

/**
 * One line of the read record.
 *
 * @param subject a task, an entry, a check or a person; empty for a list
 * @param detail the commit of a diff, or the run of a prompt
 */
public record Read(
    Instant at,
    UUID person,
    String name,
    Via via,
    What what,
    boolean exported,
    @Nullable String team,
    String subject,
    String detail) {

  /** Newest first. {@code next} is the {@code after} of the next page, if there is one. */
  public record ReadPage(List<Read> reads, @Nullable String next) {}

  /** How the reader had signed in. A person's own sign-in includes their token without a name. */
  public enum Via implements Named {
    SIGN_IN,
    NAMED_TOKEN,
    SERVICE_TOKEN
  }

  /** What the server handed out. */
  public enum What implements Named {
    TASK,
    TASK_LIST,
    GOAL,
    DIFF,
    LOG,
    PROMPT,
    LEDGER,
    ENTRY,
    READ_RECORD,
    MEMORY,
    BUNDLE,
    EVIDENCE,
    LEDGER_CSV,
    LEDGER_EXPORT,
    TEAM_EXPORT,
    PERSON_EXPORT,
    READ_RECORD_CSV,
    FILE_LIST,
    FILE,
    FILE_DOWNLOAD,
    ENVELOPE;

    /** Whether it is a file to take away. */
    public boolean isExport() {
      return switch (this) {
        case TASK,
            TASK_LIST,
            GOAL,
            DIFF,
            LOG,
            PROMPT,
            LEDGER,
            ENTRY,
            READ_RECORD,
            MEMORY,
            ENVELOPE,
            FILE_LIST,
            FILE ->
            false;
        case BUNDLE,
            EVIDENCE,
            LEDGER_CSV,
            LEDGER_EXPORT,
            TEAM_EXPORT,
            PERSON_EXPORT,
            READ_RECORD_CSV,
            FILE_DOWNLOAD ->
            true;
      };
    }
  }
}
