package org.countersign.app.doctor;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.doctor.Check;

/** Holds the server's clock against the database's. It asks no time server. */
@Service
final class ClockCheckup implements Checkup {
  private static final long WARNING_SECONDS = 2;

  /** A job whose server seems silent for this long is run again. */
  private static final long FAILURE_SECONDS = 15;

  private final Database database;
  private final Clock clock;

  @Inject
  ClockCheckup(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  @Override
  public String subject() {
    return "clock";
  }

  @Override
  public boolean hasFixedNames() {
    return true;
  }

  @Override
  public List<Check> run(Caller operator) {
    return List.of(database.inDirectory(this::compare));
  }

  /** The database read its clock between the two readings here, so a slow answer is no drift. */
  private Check compare(Tx tx) {
    Instant before = clock.instant();
    Instant there =
        tx.one(
            "select clock_timestamp()", row -> row.getObject(1, OffsetDateTime.class).toInstant());
    long apart =
        Math.max(
            Duration.between(there, before).toSeconds(),
            Duration.between(clock.instant(), there).toSeconds());
    if (apart < WARNING_SECONDS) {
      return Check.pass(subject(), "The server's clock agrees with the database's.");
    }
    return new Check(
        subject(),
        apart < FAILURE_SECONDS ? Check.Outcome.WARN : Check.Outcome.FAIL,
        "The server's clock and the database's are %d seconds apart.".formatted(apart),
        "Synchronise both machines with a time server.");
  }
}
