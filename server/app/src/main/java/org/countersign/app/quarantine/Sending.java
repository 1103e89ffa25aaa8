package org.countersign.app.quarantine;

import jakarta.inject.Inject;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.people.Caller;
import org.countersign.app.post.Outbox;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.app.scan.TextScans;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.app.team.Secrets;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.envelope.Body;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.quarantine.Content;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/** A lead's act of sending: the one way by which anything that a person applies leaves the team. */
@Service
public final class Sending {
  private final Database database;
  private final Decisions decisions;
  private final Secrets secrets;
  private final Screening screening;
  private final Outbox outbox;

  @Inject
  Sending(
      Database database, Decisions decisions, Secrets secrets, Screening screening, Outbox outbox) {
    this.database = database;
    this.decisions = decisions;
    this.secrets = secrets;
    this.screening = screening;
    this.outbox = outbox;
  }

  /**
   * What is to be sent.
   *
   * @param answers the signed id of the envelope that it replies to
   * @param subject which halts stop it
   */
  public record Outgoing(
      String peer, Body body, DataClass dataClass, @Nullable String answers, Subject subject) {}

  /** What has been scanned, and can be queued in a transaction of the caller's. */
  public interface Prepared {
    StoredEnvelope send(LockedTeam team);
  }

  public StoredEnvelope send(
      Caller caller, String teamName, Outgoing outgoing, @Nullable String falseAlarm) {
    Prepared prepared = prepare(caller, teamName, outgoing, falseAlarm);
    return database.call(
        caller.organisation(), tx -> prepared.send(decisions.lock(tx, caller, teamName)));
  }

  /**
   * Stores nothing. Call it outside any transaction.
   *
   * @param falseAlarm an approver's reason to exempt what the scanner finds
   */
  public Prepared prepare(
      Caller caller, String teamName, Outgoing outgoing, @Nullable String falseAlarm) {
    TextScans.Scanned scanned =
        scan(caller, teamName, requireSender(caller, teamName), outgoing.body());
    return team -> {
      team.require(caller.actor(), new Act.Direct(outgoing.subject()));
      StoredEnvelope stored =
          outbox.queue(
              team,
              caller.actor(),
              outgoing.peer(),
              outgoing.body(),
              outgoing.dataClass(),
              outgoing.answers(),
              outgoing.subject());
      // After the terms, so that nobody is asked for an exemption that would not help.
      scanned.admit(team, caller, falseAlarm);
      new EnvelopeNotes(team.tx(), team.id()).file(stored, outgoing.answers(), outgoing.body());
      return stored;
    };
  }

  /** Comes before any slow work, and before anything is said of the content. */
  public TeamId requireSender(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          decisions.require(
              decisions.standing(tx, team), caller.actor(), new Act.Hold(TeamRole.LEAD));
          InPerson.require(caller);
          return team;
        });
  }

  /** One of the team's own secrets is no false alarm, and need not look like a key. */
  TextScans.Scanned scan(Caller caller, String teamName, TeamId team, Body body) {
    Content content = Content.of(body);
    content.requireReadable();
    if (!secrets.mask(team).in(content.whole()).equals(SecretMask.NONE.in(content.whole()))) {
      throw Refusal.refused(
          "secret-in-text",
          "The text holds the value of one of the team's secrets.",
          "Take it out, and send the text again.");
    }
    return screening.scan(caller, teamName, body);
  }
}
