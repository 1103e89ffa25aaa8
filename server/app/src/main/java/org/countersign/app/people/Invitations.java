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
import org.countersign.core.text.Printable;

/** How the operator lets people in, and shuts them out. */
@Service
public final class Invitations {
  /** A link that signs the person in once. Its path is relative to the server's address. */
  public record Invitation(Person person, String path, Instant expiresAt) {}

  /** A link that the operator has issued, and that is neither spent nor expired. */
  public record OpenLink(UUID person, Instant expiresAt) {}

  private final Database database;
  private final Credentials credentials;
  private final Operators operators;
  private final Decisions decisions;

  @Inject
  Invitations(
      Database database, Credentials credentials, Operators operators, Decisions decisions) {
    this.database = database;
    this.credentials = credentials;
    this.operators = operators;
    this.decisions = decisions;
  }

  /** Adds a person, who is in no team yet. */
  public Invitation invite(Caller caller, String name) {
    return asOperator(caller, tx -> issue(tx, People.add(tx, name)));
  }

  /** A new link, which ends the one that was issued before. */
  public Invitation link(Caller caller, String nameOrId) {
    return asOperator(caller, tx -> issue(tx, People.named(tx, nameOrId)));
  }

  /** Refuses if no link is open, so that a link which somebody has used does not go unnoticed. */
  public Person withdraw(Caller caller, String nameOrId) {
    return asOperator(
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
          return person;
        });
  }

  /** Ends the person's tokens, links and console sessions, for good. */
  public Person disable(Caller caller, String nameOrId) {
    return asOperator(
        caller,
        tx -> {
          UUID id = People.named(tx, nameOrId).id();
          Lockouts.lockTeams(tx, decisions);
          Lockouts.requireSpare(tx, decisions, id);
          People.disable(tx, id);
          return People.find(tx, id);
        });
  }

  /** All may see these, so that a person notices a link that was issued in their name. */
  public List<OpenLink> open(Caller caller) {
    return database.call(caller.organisation(), credentials::openInvitations);
  }

  private Invitation issue(Tx tx, Person person) {
    Credentials.SignInLink link = credentials.replaceInvitation(tx, person.id());
    return new Invitation(person, link.path(), link.expiresAt());
  }

  private <T> T asOperator(Caller caller, Function<Tx, T> work) {
    return database.call(
        caller.organisation(),
        tx -> {
          operators.require(tx, caller);
          return work.apply(tx);
        });
  }
}
