package org.countersign.app.doctor;

import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.core.Refusal;
import org.countersign.core.doctor.Check;
import org.countersign.core.doctor.Examination;
import org.countersign.core.text.Printable;

/** Runs the checkups for the operator. It stores nothing, so any replica can answer. */
@Service
public final class Doctor {
  private static final Logger LOG = Logger.getLogger(Doctor.class.getName());
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** Any other subject follows these. */
  private static final List<String> ORDER =
      List.of(
          "database",
          "keys",
          "clock",
          "integrity",
          "sign-in",
          "runner",
          "isolation",
          "harnesses",
          "network",
          "providers",
          "repositories",
          "feeds");

  private final Database database;
  private final Operators operators;
  private final List<Checkup> checkups;
  private final Duration patience;

  @Inject
  Doctor(Database database, Operators operators, Instance<Checkup> checkups) {
    this(database, operators, checkups.stream().toList(), PATIENCE);
  }

  Doctor(Database database, Operators operators, List<Checkup> checkups, Duration patience) {
    this.database = database;
    this.operators = operators;
    this.checkups =
        checkups.stream()
            .sorted(Comparator.comparingInt(Doctor::place).thenComparing(Checkup::subject))
            .toList();
    this.patience = patience;
  }

  public List<String> subjects(Caller caller) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
    return checkups.stream().map(Checkup::subject).toList();
  }

  public Examination examine(Caller caller, String subject) {
    List<String> subjects = subjects(caller);
    if (!subjects.contains(subject)) {
      throw Refusal.notFound(
          "subject-unknown",
          "The doctor has no subject %s.".formatted(Printable.quoted(subject)),
          "Choose from: %s.".formatted(String.join(", ", subjects)));
    }
    Checkup checkup = checkups.get(subjects.indexOf(subject));
    return new Examination(subject, checkup.hasFixedNames(), inTime(checkup, caller));
  }

  private List<Check> inTime(Checkup checkup, Caller caller) {
    String subject = checkup.subject();
    FutureTask<List<Check>> work = new FutureTask<>(() -> checkup.run(caller));
    Thread.ofPlatform().daemon().name("doctor-" + subject).start(work);
    try {
      return work.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Refusal refusal) {
        return List.of(Check.notDemonstrated(subject, refusal.reason(), refusal.remedy()));
      }
      LOG.log(Level.WARNING, "The doctor failed on " + subject + ".", e.getCause());
      return List.of(
          Check.notDemonstrated(
              subject, "The check itself failed.", "The server's log names the cause."));
    } catch (TimeoutException e) {
      return unfinished(subject);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return unfinished(subject);
    } finally {
      work.cancel(true);
    }
  }

  private static List<Check> unfinished(String subject) {
    return List.of(
        Check.notDemonstrated(
            subject,
            "The check did not finish in time.",
            "Run it again when the server is less busy."));
  }

  private static int place(Checkup checkup) {
    int place = ORDER.indexOf(checkup.subject());
    return place < 0 ? ORDER.size() : place;
  }
}
