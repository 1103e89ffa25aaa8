package org.countersign.app.people;

import jakarta.inject.Inject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.text.Collator;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.text.Printable;
import org.countersign.core.text.Spelling;

/** The people of an organisation. */
@Service
public final class People {
  static final String ACTOR_PREFIX = "person:";

  private static final String SELECT =
"""
select id, name, case when operator then operator_seal end, state,
  array(select role || ' ' || seal from organisation_role where person_id = person.id),
        exists(select from oidc_person where person_id = person.id)
from person\
""";

  /** A person is invited until they first sign in. Disabling is final. */
  public enum State implements Named {
    INVITED,
    ACTIVE,
    DISABLED
  }

  /**
   * An operator runs the installation, and so may name its local paths and internal hosts.
   *
   * @param oidc whether they sign in at the identity provider, whose groups give their roles
   */
  public record Person(
      UUID id,
      String name,
      boolean operator,
      State state,
      List<OrganisationRole> roles,
      boolean oidc) {
    public Person(UUID id, String name, boolean operator, State state) {
      this(
          id,
          name,
          operator,
          state,
          operator ? List.of(OrganisationRole.OPERATOR, OrganisationRole.ADMIN) : List.of(),
          false);
    }

    public boolean has(OrganisationRole role) {
      return roles.contains(role);
    }

    /** Whether they see everybody's tokens, and the whole record of people. */
    public boolean oversees() {
      return has(OrganisationRole.ADMIN) || has(OrganisationRole.AUDITOR);
    }

    public boolean disabled() {
      return state == State.DISABLED;
    }
  }

  private final Database database;

  @Inject
  People(Database database) {
    this.database = database;
  }

  public Person me(Caller caller) {
    return database.call(caller.organisation(), tx -> find(tx, caller.person()));
  }

  /** Everybody, by name. All may see it, since a team's roster is chosen from it. */
  public List<Person> list(Caller caller) {
    return database.call(caller.organisation(), People::all);
  }

  public Person get(Caller caller, String nameOrId) {
    return database.call(caller.organisation(), tx -> named(tx, nameOrId));
  }

  public static Person find(Tx tx, UUID id) {
    return tx.one(SELECT + " where id = ?", row -> person(tx, row), id);
  }

  /** The person with this id, or this name in any letter case. They may be disabled. */
  public static Person named(Tx tx, String nameOrId) {
    List<Person> people = all(tx);
    return match(people, nameOrId)
        .orElseThrow(() ->
            Refusal.notFound(
                "person-unknown",
                "There is no person named %s.".formatted(Printable.quoted(nameOrId)),
                Spelling.closest(nameOrId, people.stream().map(Person::name).toList())
                        .map("Did you mean \"%s\"? "::formatted)
                        .orElse("")
                    + "`countersign people list` shows everybody, and an admin adds a person with `countersign people invite NAME`."));
  }

  /** The person of this name as the ledger names them, unless they are disabled. */
  public static Optional<String> enabledActor(Tx tx, String name) {
    return match(all(tx), name)
        .filter(person -> !person.disabled())
        .map(person -> ACTOR_PREFIX + person.id());
  }

  /** Refuses what {@link #erase} would. */
  public static void requireErasable(Tx tx, Person person) {
    requireNotFirst(tx, person.id());
    Roles.requireAnotherAdmin(tx, person);
    if (person.name().equals(PersonNames.erased(person.id()))) {
      throw Refusal.refused(
          "nothing-to-erase",
          "That person has been erased already.",
          "The ledger holds only their id.");
    }
  }

  /** Disables the person and replaces their name. The ledger holds only their id. */
  public static void erase(Tx tx, UUID id) {
    disable(tx, id);
    tx.update("update person set name = ? where id = ?", PersonNames.erased(id), id);
  }

  /** As a ledger's actors. */
  public static List<String> disabled(Tx tx) {
    return tx.list(
        "select id from person where state = 'DISABLED'", row -> ACTOR_PREFIX + row.getString(1));
  }

  /** A ledger's actor, as a name to show. */
  public static String nameOf(Tx tx, String actor) {
    return idOf(actor)
        .map(id -> tx.one("select name from person where id = ?", row -> row.getString(1), id))
        .orElse(actor.substring(actor.indexOf(':') + 1));
  }

  /** The person that a ledger's actor names, if it is one. */
  public static Optional<UUID> idOf(String actor) {
    return actor.startsWith(ACTOR_PREFIX)
        ? Optional.of(UUID.fromString(actor.substring(ACTOR_PREFIX.length())))
        : Optional.empty();
  }

  /**
   * Orders changes to names and roles. Take it after any team's lock, and before a person's row.
   */
  public static void lock(Tx tx) {
    tx.lock("people/" + tx.organisation());
  }

  static Person add(Tx tx, String typedName) {
    String name = PersonNames.checked(typedName);
    // The database's own lower() knows only ASCII, so a lock stands in for a unique index.
    lock(tx);
    Person namesake = match(all(tx), name).orElse(null);
    if (namesake != null) {
      throw Refusal.refused(
          "name-taken",
          "There already is a person named %s.".formatted(Printable.quoted(namesake.name())),
          namesake.disabled()
              ? "They are disabled and keep their name, so choose another."
              : "Choose another name, or give that person a new link with `countersign people link PERSON`.");
    }
    UUID id = UUID.randomUUID();
    tx.update(
        "insert into person (id, name, operator, state) values (?, ?, false, 'INVITED')", id, name);
    return find(tx, id);
  }

  /** Under the name that an identity provider gave, as far as that is usable and free. */
  public static UUID addActive(Tx tx, String offered) {
    lock(tx);
    String base = PersonNames.usable(offered);
    List<Person> others = all(tx);
    String name = base;
    for (int number = 2; match(others, name).isPresent(); number++) {
      name = "%s (%d)".formatted(base, number);
    }
    UUID id = UUID.randomUUID();
    tx.update("insert into person (id, name, operator) values (?, ?, false)", id, name);
    return id;
  }

  private static void requireNotFirst(Tx tx, UUID id) {
    if (tx.first("select 1 from directory.first_person where person_id = ?", row -> true, id)
        .isPresent()) {
      throw Refusal.refused(
          "first-person",
          "The first person can be neither disabled nor erased, since whoever can read the home acts as them.",
          "Change who can read the home instead.");
    }
  }

  static void disable(Tx tx, UUID id) {
    requireNotFirst(tx, id);
    lock(tx);
    Roles.requireAnotherAdmin(tx, find(tx, id));
    tx.update("update person set state = 'DISABLED' where id = ?", id);
    tx.update("delete from organisation_role where person_id = ?", id);
    endCredentials(tx, id);
  }

  public static void endCredentials(Tx tx, UUID id) {
    for (Credentials.Kind kind : Credentials.Kind.values()) {
      Credentials.end(tx, id, kind);
    }
  }

  /** Refuses a disabled person, and keeps any other from being disabled until the commit. */
  public static void holdEnabled(Tx tx, UUID id) {
    Person person = tx.one(SELECT + " where id = ? for no key update", row -> person(tx, row), id);
    if (person.disabled()) {
      throw Refusal.refused(
          "person-disabled",
          "%s is disabled, and that is final.".formatted(Printable.quoted(person.name())),
          "An admin can invite them anew, under another name.");
    }
  }

  static List<Person> all(Tx tx) {
    return tx.list(SELECT, row -> person(tx, row)).stream()
        .sorted(Comparator.comparing(Person::name, Collator.getInstance(Locale.ROOT)))
        .toList();
  }

  static Optional<Person> match(List<Person> people, String nameOrId) {
    String key = PersonNames.key(nameOrId);
    return people.stream()
        .filter(one -> key.equals(one.id().toString()) || key.equals(PersonNames.key(one.name())))
        .findFirst();
  }

  private static Person person(Tx tx, ResultSet row) throws SQLException {
    UUID id = row.getObject(1, UUID.class);
    List<OrganisationRole> roles =
        Roles.sealed(tx, id, row.getString(3), (String[]) row.getArray(5).getArray());
    return new Person(
        id,
        row.getString(2),
        roles.contains(OrganisationRole.OPERATOR),
        State.valueOf(row.getString(4)),
        roles,
        row.getBoolean(6));
  }
}
