package org.countersign.cli.backup;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.countersign.cli.invocation.Output;
import org.countersign.core.backup.Backup;
import org.countersign.core.backup.BackupChecks;
import org.countersign.core.backup.BackupList;
import org.countersign.core.backup.Restored;
import org.countersign.core.text.Sizes;

/** Backups and restores, for people. */
final class BackupReport {
  private BackupReport() {}

  static void made(Output output, Backup backup, BackupList list) {
    output.line(
        "Wrote %s/%s (%s)."
            .formatted(list.folder(), Backup.fileName(backup.id()), Sizes.rounded(backup.bytes())));
    key(output, list);
  }

  static void list(Output output, BackupList list) {
    output.table(
        List.of("ID", "MADE", "CAUSE", "SIZE", "NOT IN"),
        list.backups().stream()
            .map(kept ->
                List.of(
                    kept.backup().id(),
                    kept.backup().madeAt().truncatedTo(ChronoUnit.SECONDS).toString(),
                    kept.backup().cause().word(),
                    Sizes.rounded(kept.backup().bytes()),
                    String.join(", ", kept.unmirrored())))
            .toList(),
        "There is no backup yet.");
    output.line("");
    output.line(
        list.folder() == null
            ? "This installation has no place for backups."
            : "They are kept in %s.".formatted(list.folder()));
    output.line(
        list.schedule() == null
            ? "There is no schedule. A line such as schedule=0 2 * * * in backup.conf sets one."
            : "The schedule is %s, and keeps %d. The next is due at %s."
                .formatted(list.schedule(), list.keep(), list.next()));
    key(output, list);
    if (list.failure() != null) {
      output.line("The last attempt failed. " + list.failure());
    }
    if (list.restore() != null) {
      output.line("");
      restored(output, list.restore());
    }
  }

  static void checks(Output output, BackupChecks checks) {
    output.table(
        List.of("FILE", "RESULT"),
        checks.copies().stream()
            .map(copy ->
                List.of(
                    copy.file(),
                    Objects.requireNonNullElse(
                        copy.problem(),
                        copy.opened()
                            ? "It opens, and each part matches its digest."
                            : "It matches its digest. The server has no key to open it.")))
            .toList(),
        "");
  }

  static void restored(Output output, Restored restored) {
    output.line(
        "Restored at %s from the backup %s.".formatted(restored.restoredAt(), restored.backup()));
    output.table(
        List.of("ORGANISATION", "TEAM", "ENTRIES", "LOST", "HALT"),
        restored.gaps().stream()
            .map(gap ->
                List.of(
                    gap.organisation(),
                    gap.team(),
                    Long.toString(gap.entries()),
                    gap.known() > gap.entries()
                        ? "at least " + (gap.known() - gap.entries())
                        : "not known",
                    !gap.halted()
                        ? "retracted"
                        : Objects.requireNonNullElse(gap.halt(), "at the next start")))
            .toList(),
        "It has no teams.");
    if (restored.clearance() == null) {
      output.line(
          "No halt of these can be retracted before `countersign backup accept` has spent a clearance.");
    } else if (restored.gaps().stream().anyMatch(Restored.Gap::halted)) {
      output.line(
          "Each team's approver reads its halt with `countersign halt list`, and then retracts it.");
    }
  }

  private static void key(Output output, BackupList list) {
    if (list.keyFile() != null && !list.backups().isEmpty()) {
      output.line(
          "Only %s opens them. Keep a copy of it off this machine, and apart from the backups."
              .formatted(list.keyFile()));
    }
  }
}
