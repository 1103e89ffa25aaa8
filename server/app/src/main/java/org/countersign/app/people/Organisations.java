package org.countersign.app.people;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.countersign.app.Service;
import org.countersign.app.keys.Seals;
import org.countersign.app.people.Invitations.Invitation;
import org.countersign.app.people.People.Person;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The installation's tenants. The operator makes them, and sees no more of them than this. */
@Service
public final class Organisations {
  static final String FIRST = "default";

  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9-]{0,39}");

  /** A tenant. */
  public record Organisation(UUID id, String name, Instant createdAt) {}

  /** A new organisation, and the link for its first admin if one was named. */
  public record Founded(Organisation organisation, @Nullable Invitation invitation) {}

  private final Database database;
  private final Seals seals;
  private final Clock clock;
  private final Operators operators;
  private final Roles roles;
  private final Invitations invitations;
  private final PeopleRecord record;

  @Inject
  Organisations(
      Database database,
      Seals seals,
      Clock clock,
      Operators operators,
      Roles roles,
      Invitations invitations,
      PeopleRecord record) {
    this.database = database;
    this.seals = seals;
    this.clock = clock;
    this.operators = operators;
    this.roles = roles;
    this.invitations = invitations;
    this.record = record;
  }

  /** The caller's own. */
  public Organisation of(Caller caller) {
    return read(caller.organisation());
  }

  public List<Organisation> list(Caller caller) {
    requireOperator(caller);
    return database.organisations().stream()
        .map(this::read)
        .sorted(Comparator.comparing(Organisation::name))
        .toList();
  }

  public Founded create(Caller caller, String typedName, @Nullable String admin) {
    requireOperator(caller);
    String name = checked(typedName);
    UUID id = UUID.randomUUID();
    return database.call(
        id,
        tx -> {
          tx.update(
              "insert into organisation (name, created_at) values (?, ?)", name, clock.instant());
          if (name.equals(FIRST) || !enter(tx, name)) {
            throw Refusal.refused(
                "name-taken",
                "There already is an organisation named '%s'.".formatted(name),
                "Choose another name.");
          }
          record.add(tx, PeopleRecord.OPERATOR, PeopleRecord.Kind.ORGANISATION_MADE, null, "");
          return new Founded(read(tx), admin == null ? null : addAdmin(tx, admin));
        });
  }

  /**
   * For an organisation whose admins cannot sign in. It adds a person, on the organisation's
   * record, and never issues a link for one who has signed in before.
   */
  public Invitation inviteAdmin(Caller caller, String organisation, String name) {
    requireOperator(caller);
    return database.call(require(organisation), tx -> addAdmin(tx, name));
  }

  /** Asks for no right. */
  public UUID require(String organisation) {
    return named(organisation)
        .orElseThrow(() ->
            Refusal.notFound(
                "organisation-unknown",
                "There is no organisation named %s.".formatted(Printable.quoted(organisation)),
                "`countersign organisation list` shows all."));
  }

  /** Asks for no right. */
  public Optional<UUID> named(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    return database.inDirectory(tx ->
        tx.first(
                "select organisation_id, seal from directory.organisation where name_hash = ?",
                row ->
                    Optional.of(row.getObject(1, UUID.class))
                        .filter(isSealed(row.getString(2), name)),
                hash(name))
            .flatMap(id -> id));
  }

  /** Returns whether the name was free. */
  boolean enter(Tx tx, String name) {
    return tx.update(
            "insert into directory.organisation values (?, ?, ?) on conflict do nothing",
            hash(name),
            tx.organisation(),
            seals.of(claim(tx.organisation(), name)))
        == 1;
  }

  private Invitation addAdmin(Tx tx, String name) {
    People.lock(tx);
    Person waiting =
        People.match(People.all(tx), name)
            .filter(one -> one.state() == People.State.INVITED && one.has(OrganisationRole.ADMIN))
            .orElse(null);
    if (waiting != null) {
      return invitations.issue(
          tx, PeopleRecord.OPERATOR, PeopleRecord.Kind.LINK_ISSUED, waiting.id());
    }
    Person person = People.add(tx, name);
    Invitation link =
        invitations.issue(tx, PeopleRecord.OPERATOR, PeopleRecord.Kind.INVITED, person.id());
    roles.replace(tx, PeopleRecord.OPERATOR, person, Set.of(OrganisationRole.ADMIN));
    return new Invitation(People.find(tx, person.id()), link.path(), link.expiresAt());
  }

  private Predicate<UUID> isSealed(String seal, String name) {
    return id -> seals.vouches(seal, claim(id, name));
  }

  private void requireOperator(Caller caller) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
  }

  private Organisation read(UUID id) {
    return database.call(id, Organisations::read);
  }

  private static Organisation read(Tx tx) {
    return tx.one(
        "select name, created_at from organisation",
        row ->
            new Organisation(
                tx.organisation(),
                row.getString(1),
                row.getObject(2, OffsetDateTime.class).toInstant()));
  }

  private static String checked(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    // A provider's group of that name makes operators.
    if (!NAME.matcher(name).matches() || name.equals(OrganisationRole.OPERATOR.word())) {
      throw Refusal.badInput(
          "bad-name",
          "%s cannot be an organisation's name.".formatted(Printable.quoted(typed)),
          "Use up to 40 letters from a to z, digits and hyphens, as in tax-office. The name operator is reserved.");
    }
    return name;
  }

  private static String claim(UUID id, String name) {
    return "organisation/%s/%s".formatted(id, name);
  }

  private static byte[] hash(String name) {
    return Sha256.of(name.getBytes(UTF_8));
  }
}
