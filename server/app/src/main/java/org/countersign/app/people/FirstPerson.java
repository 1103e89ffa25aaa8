package org.countersign.app.people;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.store.Database;
import org.countersign.core.Home;

/** On the embedded default, whoever can read the home acts as its first person. */
@Service
public final class FirstPerson {
  private final Database database;
  private final Credentials credentials;
  private final Home home;
  private final Clock clock;
  private final Operators operators;
  private final Organisations organisations;

  @Inject
  FirstPerson(
      Database database,
      Credentials credentials,
      Home home,
      Clock clock,
      Operators operators,
      Organisations organisations) {
    this.organisations = organisations;
    this.database = database;
    this.credentials = credentials;
    this.home = home;
    this.clock = clock;
    this.operators = operators;
  }

  /** Makes the first organisation and person if need be, and leaves a working token in the home. */
  public Caller ensure() {
    String sql = "select organisation_id, person_id from directory.first_person";
    Caller first =
        database.inDirectory(tx -> tx.first(sql, Credentials::caller)).orElseGet(this::create);
    database.run(
        first.organisation(),
        tx -> {
          // The row that names the first person has no seal, but that person has.
          if (Operators.areAtHome(tx)) {
            organisations.enter(tx, Organisations.FIRST);
          }
        });
    try {
      if (!Files.exists(home.token())
          || credentials.holderOf(Files.readString(home.token()).strip()).isEmpty()) {
        // A temporary file is readable by its owner alone from the start.
        Path draft = Files.createTempFile(home.root(), "token", null);
        Files.writeString(draft, credentials.replaceHomeToken(first) + "\n");
        Files.move(draft, home.token(), ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + home.token(), e);
    }
    return first;
  }

  private Caller create() {
    Caller first = new Caller(UUID.randomUUID(), UUID.randomUUID());
    database.run(
        first.organisation(),
        tx -> {
          tx.update(
              "insert into organisation (name, created_at) values (?, ?)",
              Organisations.FIRST,
              clock.instant());
          operators.add(tx, first.person(), System.getProperty("user.name"));
          tx.update(
              "insert into directory.first_person (organisation_id, person_id) values (?, ?)",
              first.organisation(),
              first.person());
        });
    return first;
  }
}
