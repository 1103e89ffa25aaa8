package org.countersign.app.backup;

import jakarta.inject.Inject;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.doctor.Checkup;
import org.countersign.app.people.Caller;
import org.countersign.core.backup.BackupList;
import org.countersign.core.doctor.Check;

/** Whether there is a recent backup, intact and in each mirror. */
@Service
final class LastBackup implements Checkup {
  private static final Duration GRACE = Duration.ofHours(6);
  private static final Duration OLD = Duration.ofDays(7);
  private static final String MAKE =
      "Make one under Operations, Backups, and give backup.conf a schedule.";

  private final Backups backups;
  private final Clock clock;

  @Inject
  LastBackup(Backups backups, Clock clock) {
    this.backups = backups;
    this.clock = clock;
  }

  @Override
  public String subject() {
    return "last-backup";
  }

  @Override
  public List<Check> run(Caller operator) {
    return List.of(check(backups.list(operator)));
  }

  private Check check(BackupList list) {
    if (list.folder() == null) {
      return Check.notDemonstrated(
          subject(),
          "This installation has no place for backups.",
          "Set backups.claim and backups.recipients in the chart's values, or back up the database and the keys by other means.");
    }
    if (list.backups().isEmpty()) {
      return Check.warn(subject(), "There is no backup yet.", MAKE);
    }
    BackupList.Kept newest = list.backups().getFirst();
    Instant made = newest.backup().madeAt().truncatedTo(ChronoUnit.SECONDS);
    if (!new Shelf(Path.of(list.folder())).isIntact(newest.backup())) {
      return Check.fail(
          subject(),
          "The last backup, of %s, is missing or damaged.".formatted(made),
          "Check the disk, and make a new one.");
    }
    Instant overdue = list.next() == null ? made.plus(OLD) : list.next().plus(GRACE);
    if (clock.instant().isAfter(overdue)) {
      return Check.warn(
          subject(),
          "No backup has been made since %s.".formatted(made),
          Objects.requireNonNullElse(list.failure(), MAKE));
    }
    if (!newest.unmirrored().isEmpty()) {
      return Check.warn(
          subject(),
          "The last backup is not in %s.".formatted(String.join(", ", newest.unmirrored())),
          "Check that the server may write there, and that there is room.");
    }
    return Check.pass(subject(), "The last backup, of %s, matches its digest.".formatted(made));
  }
}
