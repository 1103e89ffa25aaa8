package org.countersign.app.people;

import jakarta.inject.Inject;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.keys.Seals;
import org.countersign.app.people.People.Person;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Gives and takes the roles that no roster holds. A row without its seal gives none. */
@Service
public final class Roles {
  private final Database database;
  private final Seals seals;
  private final PeopleRecord record;

  @Inject
  Roles(Database database, Seals seals, PeopleRecord record) {
    this.database = database;
    this.seals = seals;
    this.record = record;
  }

  public static boolean has(Tx tx, Caller caller, OrganisationRole role) {
    return People.find(tx, caller.person()).has(role);
  }

  public static void requireAdmin(Tx tx, Caller caller) {
    Authority.require(new Act.Administer(has(tx, caller, OrganisationRole.ADMIN)));
  }

  public Rights of(Caller caller) {
    String sql =
        "select t.name, r.role from team_role r join team t on t.id = r.team_id where r.person_id = ?";
    return database.call(
        caller.organisation(),
        tx -> {
          Map<String, Set<TeamRole>> teams = new HashMap<>();
          tx.list(
              sql,
              row ->
                  teams
                      .computeIfAbsent(row.getString(1), _ -> EnumSet.noneOf(TeamRole.class))
                      .add(TeamRole.valueOf(row.getString(2))),
              caller.person());
          return new Rights(Set.copyOf(People.find(tx, caller.person()).roles()), teams);
        });
  }

  /** Gives the person exactly these roles. */
  public Person set(Caller caller, String nameOrId, Set<OrganisationRole> wanted) {
    return database.call(
        caller.organisation(),
        tx -> {
          People.lock(tx);
          requireAdmin(tx, caller);
          Person person = People.named(tx, nameOrId);
          People.holdEnabled(tx, person.id());
          if (person.oidc()) {
            throw Refusal.refused(
                "oidc-person",
                "The roles of %s follow their groups at the identity provider."
                    .formatted(Printable.quoted(person.name())),
                "Change the groups there.");
          }
          if (person.operator() != wanted.contains(OrganisationRole.OPERATOR)) {
            Authority.require(new Act.Operate(has(tx, caller, OrganisationRole.OPERATOR)));
          }
          if (!wanted.contains(OrganisationRole.ADMIN)) {
            requireAnotherAdmin(tx, person);
          }
          replace(tx, caller.actor(), person, wanted);
          Person changed = People.find(tx, person.id());
          if (!wanted.containsAll(changed.roles())) {
            throw Refusal.refused(
                "first-person",
                "The first person stays operator and admin, since whoever can read the home acts as them.",
                "Change who can read the home instead.");
          }
          if (changed.operator() && !person.operator()) {
            // An admin may have issued them, who must not become an operator by it.
            Credentials.end(tx, person.id(), Credentials.Kind.INVITATION);
          }
          return changed;
        });
  }

  /** Asks for no right. The transaction must hold {@link People#lock}. */
  public void replace(Tx tx, String actor, Person person, Set<OrganisationRole> wanted) {
    for (OrganisationRole role : OrganisationRole.values()) {
      if (person.has(role) == wanted.contains(role)) {
        continue;
      }
      tx.update(
          "delete from organisation_role where person_id = ? and role = ?",
          person.id(),
          role.name());
      if (wanted.contains(role)) {
        tx.update(
            "insert into organisation_role (person_id, role, seal) values (?, ?, ?)",
            person.id(),
            role.name(),
            seals.of(claim(tx, person.id(), role.name())));
      }
      record.add(
          tx,
          actor,
          wanted.contains(role) ? PeopleRecord.Kind.ROLE_GIVEN : PeopleRecord.Kind.ROLE_TAKEN,
          person.id(),
          role.word());
    }
  }

  /** Before a person ceases to be an admin. The transaction must hold {@link People#lock}. */
  static void requireAnotherAdmin(Tx tx, Person leaving) {
    if (leaving.has(OrganisationRole.ADMIN) && !hasOtherAdmin(tx, leaving.id())) {
      throw Refusal.refused(
          "last-admin",
          "%s is the organisation's last admin.".formatted(Printable.quoted(leaving.name())),
          "Give the role to somebody else first.");
    }
  }

  public static boolean hasOtherAdmin(Tx tx, UUID person) {
    return People.all(tx).stream()
        .anyMatch(other -> other.has(OrganisationRole.ADMIN) && !other.id().equals(person));
  }

  /** The roles that these seals vouch for. Each row is a role's name, a space and its seal. */
  static List<OrganisationRole> sealed(
      Tx tx, UUID person, @Nullable String operatorSeal, String[] rows) {
    Set<OrganisationRole> roles = EnumSet.noneOf(OrganisationRole.class);
    if (tx.vouches(operatorSeal, Operators.claim(tx, person))) {
      roles.addAll(List.of(OrganisationRole.OPERATOR, OrganisationRole.ADMIN));
    }
    for (String row : rows) {
      String[] parts = row.split(" ", 2);
      if (tx.vouches(parts[1], claim(tx, person, parts[0]))) {
        roles.add(OrganisationRole.valueOf(parts[0]));
      }
    }
    return List.copyOf(roles);
  }

  private static String claim(Tx tx, UUID person, String role) {
    return "role/%s/%s/%s".formatted(tx.organisation(), person, role);
  }
}
