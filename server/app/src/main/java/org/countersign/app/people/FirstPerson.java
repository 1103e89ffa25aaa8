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
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.keys.WrappingKeys;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Home;

/** Whoever can read a server's home acts as the first person. */
@Service
public final class FirstPerson {
  private final Database database;
  private final Credentials credentials;
  private final Home home;
  private final WrappingKeys keys;
  private final Clock clock;
  private final Operators operators;
  private final Organisations organisations;

  @Inject
  FirstPerson(
      Database database,
      Credentials credentials,
      Home home,
      WrappingKeys keys,
      Clock clock,
      Operators operators,
      Organisations organisations) {
    this.organisations = organisations;
    this.database = database;
    this.credentials = credentials;
    this.home = home;
    this.keys = keys;
    this.clock = clock;
    this.operators = operators;
  }

  /** Makes the first organisation and person if need be, and leaves a working token in the home. */
  public Caller ensure() {
    Caller first = database.call(UUID.randomUUID(), this::findOrCreate);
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
        Files.writeString(draft, token(first) + "\n");
        Files.move(draft, home.token(), ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + home.token(), e);
    }
    return first;
  }

  /** Replicas arrive at the same token, so that the start of one does not revoke another's. */
  private String token(Caller first) {
    return keys.areShared()
        ? credentials.shareHomeToken(
            first, keys.derive(KeyPurpose.SIGN_IN, "home-token/" + first.person()))
        : credentials.replaceHomeToken(first);
  }

  private Caller findOrCreate(Tx tx) {
    tx.lock("first-person");
    return tx.first(
            "select organisation_id, person_id from directory.first_person", Credentials::caller)
        .orElseGet(() -> create(tx));
  }

  private Caller create(Tx tx) {
    Caller first = new Caller(tx.organisation(), UUID.randomUUID());
    tx.update(
        "insert into organisation (name, created_at) values (?, ?)",
        Organisations.FIRST,
        clock.instant());
    operators.add(tx, first.person(), name());
    tx.update(
        "insert into directory.first_person (organisation_id, person_id) values (?, ?)",
        first.organisation(),
        first.person());
    return first;
  }

  /** A pod's user is nobody in particular, and Java calls one without an account "?". */
  private String name() {
    String user = System.getProperty("user.name");
    return keys.areShared() || user.equals("?") ? "operator" : user;
  }
}
