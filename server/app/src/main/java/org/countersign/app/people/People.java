package org.countersign.app.people;

import jakarta.inject.Inject;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;

/** The people of an organisation. */
@Service
public final class People {
  static final String ACTOR_PREFIX = "person:";

  /** An operator runs the installation, and so may name its local paths and internal hosts. */
  public record Person(UUID id, String name, boolean operator) {}

  private final Database database;

  @Inject
  People(Database database) {
    this.database = database;
  }

  public Person me(Caller caller) {
    return database.call(caller.organisation(), tx -> find(tx, caller.person()));
  }

  public static Person find(Tx tx, UUID id) {
    return tx.one(
        "select name, operator from person where id = ?",
        row -> new Person(id, row.getString(1), row.getBoolean(2)),
        id);
  }

  /** A ledger's actor, as a name to show. */
  public static String nameOf(Tx tx, String actor) {
    return idOf(actor)
        .map(id -> find(tx, id).name())
        .orElse(actor.substring(actor.indexOf(':') + 1));
  }

  /** The person that a ledger's actor names, if it is one. */
  public static Optional<UUID> idOf(String actor) {
    return actor.startsWith(ACTOR_PREFIX)
        ? Optional.of(UUID.fromString(actor.substring(ACTOR_PREFIX.length())))
        : Optional.empty();
  }
}
