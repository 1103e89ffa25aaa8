package org.countersign.app.oidc;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.keys.Seals;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Organisations;
import org.countersign.app.people.People;
import org.countersign.app.people.PeopleRecord;
import org.countersign.app.people.Roles;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Named;
import org.countersign.core.Refusal;
import org.countersign.core.serving.OidcSettings;
import org.countersign.core.serving.Seat;
import org.countersign.core.text.Printable;

/**
 * Turns somebody whom the provider vouches for into a person of each organisation of their groups.
 */
@Service
final class Identities {
  private static final Logger LOG = Logger.getLogger(Identities.class.getName());

  private record Claimed(String organisation, List<Seat> seats) {}

  private final Database database;
  private final Seals seals;
  private final Organisations organisations;
  private final Roles roles;
  private final GroupRosters rosters;
  private final PeopleRecord record;

  @Inject
  Identities(
      Database database,
      Seals seals,
      Organisations organisations,
      Roles roles,
      GroupRosters rosters,
      PeopleRecord record) {
    this.database = database;
    this.seals = seals;
    this.organisations = organisations;
    this.roles = roles;
    this.rosters = rosters;
    this.record = record;
  }

  /**
   * Brings their roles in line with the token, if it is the newest, and then is as {@link #find}.
   */
  Map<String, Caller> follow(OidcSettings settings, Identity identity) {
    Map<UUID, Caller> known = known(identity);
    requireGroups(identity, known);
    Map<UUID, Claimed> claimed = claimed(settings, identity);
    claimed.keySet().forEach(id -> known.computeIfAbsent(id, _ -> enrol(id, identity)));
    for (Caller person : known.values()) {
      Claimed here = claimed.get(person.organisation());
      List<Seat> seats = here == null ? List.of() : here.seats();
      if (database.call(person.organisation(), tx -> adopt(tx, person, identity, seats))) {
        rosters.follow(person, seats, tx -> isNewest(tx, person, identity));
      }
    }
    return admitted(known, claimed);
  }

  /** Who they are in each organisation that lets them in, by its name. Changes nothing. */
  Map<String, Caller> find(OidcSettings settings, Identity identity) {
    Map<UUID, Caller> known = known(identity);
    requireGroups(identity, known);
    return admitted(known, claimed(settings, identity));
  }

  private Map<String, Caller> admitted(Map<UUID, Caller> known, Map<UUID, Claimed> claimed) {
    String sql =
        "select 1 from oidc_person o join person p on p.id = o.person_id where p.id = ? and admitted and state = 'ACTIVE'";
    Map<String, Caller> places = new TreeMap<>();
    claimed.forEach((id, claim) -> {
      Caller person = known.get(id);
      if (person != null
          && database.call(id, tx -> tx.first(sql, row -> true, person.person()).isPresent())) {
        places.put(claim.organisation(), person);
      }
    });
    return places;
  }

  /** Returns whether the token was news. */
  private boolean adopt(Tx tx, Caller caller, Identity identity, List<Seat> seats) {
    if (tx.update(
            "update oidc_person set issued_at = ?, admitted = ? where person_id = ? and issued_at < ?",
            identity.issuedAt(),
            !seats.isEmpty(),
            caller.person(),
            identity.issuedAt())
        == 0) {
      return false;
    }
    People.lock(tx);
    People.Person person = People.find(tx, caller.person());
    if (person.disabled()) {
      return false;
    }
    Set<OrganisationRole> wanted =
        seats.stream()
            .filter(seat -> seat.team() == null)
            .flatMap(seat -> Stream.ofNullable(seat.role()))
            .flatMap(word -> Named.parse(OrganisationRole.class, word).stream())
            .collect(Collectors.toSet());
    roles.replace(tx, PeopleRecord.IDENTITY_PROVIDER, person, wanted);
    if (seats.isEmpty()) {
      People.endCredentials(tx, person.id());
      record.addOnceADay(tx, PeopleRecord.Kind.LEFT, person.id(), "");
    }
    return true;
  }

  private static boolean isNewest(Tx tx, Caller person, Identity identity) {
    return tx.first(
            "select 1 from oidc_person where person_id = ? and issued_at = ?",
            row -> true,
            person.person(),
            identity.issuedAt())
        .isPresent();
  }

  private Caller enrol(UUID organisation, Identity identity) {
    return database.call(
        organisation,
        tx -> {
          People.lock(tx);
          Caller meanwhile = known(tx, identity).get(organisation);
          if (meanwhile != null) {
            return meanwhile;
          }
          Caller person = new Caller(organisation, People.addActive(tx, identity.name()));
          tx.update(
              "insert into oidc_person (person_id, issued_at, admitted) values (?, ?, false)",
              person.person(),
              Instant.EPOCH);
          tx.update(
              "insert into directory.identity values (?, ?, ?, ?)",
              identity.hash(),
              organisation,
              person.person(),
              seals.of(claim(identity, person)));
          record.add(
              tx, PeopleRecord.IDENTITY_PROVIDER, PeopleRecord.Kind.JOINED, person.person(), "");
          return person;
        });
  }

  private Map<UUID, Claimed> claimed(OidcSettings settings, Identity identity) {
    Map<UUID, Claimed> claimed = new HashMap<>();
    settings.seatsOf(identity.groups()).stream()
        .collect(Collectors.groupingBy(Seat::organisation))
        .forEach((name, seats) ->
            organisations.named(name).ifPresent(id -> claimed.put(id, new Claimed(name, seats))));
    return claimed;
  }

  private Map<UUID, Caller> known(Identity identity) {
    return database.inDirectory(tx -> known(tx, identity));
  }

  private static Map<UUID, Caller> known(Tx tx, Identity identity) {
    Map<UUID, Caller> known = new HashMap<>();
    for (Map.Entry<Caller, String> row :
        tx.list(
            "select organisation_id, person_id, seal from directory.identity where hash = ?",
            row ->
                Map.entry(
                    new Caller(row.getObject(1, UUID.class), row.getObject(2, UUID.class)),
                    row.getString(3)),
            identity.hash())) {
      if (!tx.vouches(row.getValue(), claim(identity, row.getKey()))) {
        throw Refusal.unavailable(
            "identity-altered",
            "The server's record of who you are has lost its seal.",
            "Have the operator find out who changed the database, or the home's keys.");
      }
      known.put(row.getKey().organisation(), row.getKey());
    }
    return known;
  }

  /** Missing groups are not lost groups, so no role is taken away for them. */
  private void requireGroups(Identity identity, Map<UUID, Caller> known) {
    if (!identity.groupsLeftOut()) {
      return;
    }
    LOG.warning(
        "The identity provider left out the groups of the subject "
            + Printable.quoted(identity.subject()));
    for (Caller person : known.values()) {
      database.run(
          person.organisation(),
          tx -> record.addOnceADay(tx, PeopleRecord.Kind.GROUPS_LEFT_OUT, person.person(), ""));
    }
    if (known.isEmpty()) {
      organisations
          .named(Seat.FIRST_ORGANISATION)
          .ifPresent(first ->
              database.run(
                  first,
                  tx -> record.addOnceADay(tx, PeopleRecord.Kind.GROUPS_LEFT_OUT, null, "")));
    }
    throw new Refusal(
        Refusal.Kind.FORBIDDEN,
        "groups-left-out",
        "The identity provider left your groups out of the token, as some do for people in very many.",
        "Ask its admin to send only the groups that are assigned to this application.");
  }

  private static String claim(Identity identity, Caller person) {
    return "identity/%s/%s/%s"
        .formatted(
            HexFormat.of().formatHex(identity.hash()), person.organisation(), person.person());
  }
}
