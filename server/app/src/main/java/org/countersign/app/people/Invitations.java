package org.countersign.app.people;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Lockouts;
import org.countersign.app.people.People.Person;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.serving.ServerSettings;
import org.countersign.core.text.Printable;

/** How an admin lets people in, and shuts them out. */
@Service
public final class Invitations {
  /** A link that signs the person in once. Its path is relative to the server's address. */
  public record Invitation(Person person, String path, Instant expiresAt) {}

  /** A link that an admin has issued, and that is neither spent nor expired. */
  public record OpenLink(UUID person, Instant expiresAt) {}

  private final Database database;
  private final Credentials credentials;
  private final Operators operators;
  private final Decisions decisions;
  private final PeopleRecord record;
  private final ServerSettings settings;

  @Inject
  Invitations(
      Database database,
      Credentials credentials,
      Operators operators,
      Decisions decisions,
      PeopleRecord record,
      ServerSettings settings) {
    this.settings = settings;
    this.record = record;
    this.database = database;
    this.credentials = credentials;
    this.operators = operators;
    this.decisions = decisions;
  }

  public boolean areOn() {
    return settings.invitations();
  }

  /** Adds a person, who is in no team yet. */
  public Invitation invite(Caller caller, String name) {
    return asAdmin(
        caller,
        tx -> issue(tx, caller.actor(), PeopleRecord.Kind.INVITED, People.add(tx, name).id()));
  }

  /** A new link, which ends the one that was issued before. */
  public Invitation link(Caller caller, String nameOrId) {
    return asAdmin(
        caller,
        tx ->
            issue(
                tx,
                caller.actor(),
                PeopleRecord.Kind.LINK_ISSUED,
                within(tx, caller, nameOrId).id()));
  }

  /** Refuses if no link is open, so that a link which somebody has used does not go unnoticed. */
  public Person withdraw(Caller caller, String nameOrId) {
    return asAdmin(
        caller,
        tx -> {
          Person person = People.named(tx, nameOrId);
          if (Credentials.end(tx, person.id(), Credentials.Kind.INVITATION) == 0) {
            throw Refusal.refused(
                "no-open-link",
                "%s has no open link: it was used, or has expired or been withdrawn."
                    .formatted(Printable.quoted(person.name())),
                "If the wrong person used it, run `countersign people disable PERSON`.");
          }
          record.add(tx, caller.actor(), PeopleRecord.Kind.LINK_WITHDRAWN, person.id(), "");
          return person;
        });
  }

  /** Ends the person's tokens, links and console sessions, for good. */
  public Person disable(Caller caller, String nameOrId) {
    return asAdmin(
        caller,
        tx -> {
          UUID id = within(tx, caller, nameOrId).id();
          Lockouts.lockTeams(tx, decisions);
          Lockouts.requireSpare(tx, decisions, id);
          People.disable(tx, id);
          record.add(tx, caller.actor(), PeopleRecord.Kind.DISABLED, id, "");
          return People.find(tx, id);
        });
  }

  /** All may see these, so that a person notices a link that was issued in their name. */
  public List<OpenLink> open(Caller caller) {
    return database.call(caller.organisation(), credentials::openInvitations);
  }

  Invitation issue(Tx tx, String actor, PeopleRecord.Kind kind, UUID person) {
    if (!settings.invitations()) {
      throw Refusal.refused(
          "invitations-off",
          "The operator has switched invitations off.",
          "Have the person put into a group at the identity provider.");
    }
    Credentials.SignInLink link = credentials.replaceInvitation(tx, person);
    record.add(tx, actor, kind, person, "");
    return new Invitation(People.find(tx, person), link.path(), link.expiresAt());
  }

  /** An admin who could sign in as an operator would be one. */
  private Person within(Tx tx, Caller caller, String nameOrId) {
    Person person = People.named(tx, nameOrId);
    if (person.operator()) {
      operators.require(tx, caller);
    }
    return person;
  }

  private <T> T asAdmin(Caller caller, Function<Tx, T> work) {
    return database.call(
        caller.organisation(),
        tx -> {
          Roles.requireAdmin(tx, caller);
          return work.apply(tx);
        });
  }
}
