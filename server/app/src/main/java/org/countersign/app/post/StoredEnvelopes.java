package org.countersign.app.post;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Bodies;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Header;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** Finds and reads the envelopes that are for a person, and settles those that are held. */
@Service
public final class StoredEnvelopes {
  private static final Pattern NAME = Pattern.compile("(?i)(?:E-)?([0-9]{1,9})");

  private record Content(String line, String body) {}

  private final Ledger ledger;
  private final Outbox outbox;

  @Inject
  StoredEnvelopes(Ledger ledger, Outbox outbox) {
    this.ledger = ledger;
    this.outbox = outbox;
  }

  /** By its name, such as E-7, or by its id where only one has it. */
  public StoredEnvelope get(Tx tx, TeamId team, String typed) {
    Matcher name = NAME.matcher(typed.strip());
    List<StoredEnvelope> found =
        name.matches()
            ? StoredEnvelope.where(tx, team, "number = ?", Integer.parseInt(name.group(1)))
            : StoredEnvelope.where(
                tx,
                team,
                "number is not null and envelope_id = ?",
                Printable.storable(typed.strip()));
    if (found.size() != 1) {
      throw Refusal.notFound(
          "envelope-unknown",
          "The team has no envelope %s.".formatted(Printable.quoted(typed)),
          "Give its name, such as E-7.");
    }
    return found.getFirst();
  }

  /** A sender chooses the id, so it names an envelope only together with peer and direction. */
  public Optional<StoredEnvelope> find(
      Tx tx, TeamId team, String peer, boolean incoming, String id) {
    return StoredEnvelope.byId(tx, team, peer, incoming, id).filter(each -> each.number() > 0);
  }

  /** With its body. Refuses one that is erased, or is not what the ledger names. */
  public Envelope open(Tx tx, TeamId team, StoredEnvelope stored) {
    Header header = stored.header();
    Body body = Bodies.read(header.kind(), Json.MAPPER.readTree(content(tx, team, stored).body()));
    return new Envelope(
        header.dialect(),
        header.id(),
        header.from(),
        header.to(),
        header.seq(),
        header.at(),
        header.exp(),
        header.dataClass(),
        header.answers(),
        body);
  }

  /** As it was signed. */
  public String line(Tx tx, TeamId team, StoredEnvelope stored) {
    return content(tx, team, stored).line();
  }

  /**
   * Records that a held envelope is applied, and queues its receipt. Whatever applying does belongs
   * in the same transaction. The caller has asked for leave.
   *
   * @param data more members for the entry
   */
  public void applied(LockedTeam team, StoredEnvelope stored, String actor, Map<String, ?> data) {
    settle(team, stored, EnvelopeState.APPLIED, null, actor, data);
  }

  /** The reason goes to the peer. */
  public void declined(
      LockedTeam team, StoredEnvelope stored, String actor, @Nullable String reason) {
    settle(team, stored, EnvelopeState.DECLINED, reason, actor, Map.of());
  }

  /** The ledger decides, so that a row that was put back is not applied again. */
  private void settle(
      LockedTeam team,
      StoredEnvelope stored,
      EnvelopeState state,
      @Nullable String reason,
      String actor,
      Map<String, ?> data) {
    Set<String> kinds =
        ledger.chain(team.tx(), team.id(), stored.chain()).stream()
            .map(RecordedEntry::kind)
            .collect(Collectors.toSet());
    if (!kinds.contains(EnvelopeRows.kindOf(EnvelopeState.HELD))
        || kinds.contains(EnvelopeRows.kindOf(EnvelopeState.APPLIED))
        || kinds.contains(EnvelopeRows.kindOf(EnvelopeState.DECLINED))) {
      throw Refusal.refused(
          "envelope-not-held",
          "The envelope %s is not held.".formatted(stored.name()),
          "Each is applied or declined once.");
    }
    new EnvelopeRows(team).move(stored, state, reason, actor, data);
    outbox.receipt(
        team,
        stored,
        state == EnvelopeState.APPLIED
            ? Body.Receipt.Outcome.APPLIED
            : Body.Receipt.Outcome.DECLINED,
        reason);
  }

  private Content content(Tx tx, TeamId team, StoredEnvelope stored) {
    Content content =
        tx.first(
                "select line, body from envelope where id = ? and line is not null",
                row -> new Content(row.getString(1), row.getString(2)),
                stored.key())
            .orElseThrow(() ->
                Refusal.refused(
                    "envelope-erased",
                    "The content of the envelope %s is erased.".formatted(stored.name()),
                    "Ask the sender to send it again."));
    String digest = EnvelopeRows.digest(stored.header(), content.line(), content.body());
    if (ledger.chain(tx, team, stored.chain()).stream()
        .limit(1)
        .noneMatch(first -> first.data().path("digest").asString().equals(digest))) {
      throw Refusal.refused(
          "envelope-altered",
          "The stored envelope %s is not the one that the ledger names.".formatted(stored.name()),
          "Have the operator find out who changed the database.");
    }
    return content;
  }
}
