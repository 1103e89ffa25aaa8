package org.countersign.app.witness;

import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.PublishedLedger;
import org.countersign.app.post.Handler;
import org.countersign.app.post.StoredEnvelope;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.Kind;
import org.countersign.core.ledger.Checkpoint;
import org.countersign.core.ledger.KeyHistory;
import org.countersign.core.peer.Peer;
import org.countersign.core.signature.Unverifiable;
import org.countersign.core.witness.Cosignature;
import org.countersign.core.witness.Fork;
import org.countersign.core.witness.SignedHead;
import org.countersign.core.witness.WitnessKey;

/**
 * Takes what a witness answers. The last answer to arrive is believed: a late one costs an offer
 * more, and a witness that has itself been restored is still followed.
 */
@Service
final class Answers implements Handler {
  private final Ledger ledger;
  private final Offers offers;
  private final ForkAlarms alarms;

  /** With either the witness's key and time, or its alarm. */
  private sealed interface Answer {
    SignedHead held();

    record Signed(SignedHead held, WitnessKey key, Instant time) implements Answer {}

    record Forked(SignedHead held, Fork fork) implements Answer {}
  }

  @Inject
  Answers(Ledger ledger, Offers offers, ForkAlarms alarms) {
    this.ledger = ledger;
    this.offers = offers;
    this.alarms = alarms;
  }

  @Override
  public boolean handles(Kind kind) {
    return kind == Kind.COSIGNATURE;
  }

  @Override
  public void arrived(LockedTeam team, Peer peer, StoredEnvelope stored, Envelope envelope) {
    Body.Cosignature body = (Body.Cosignature) envelope.body();
    PublishedLedger own = ledger.published(team.tx(), team.id());
    switch (read(body, peer, own.keys().current().name())) {
      case Answer.Forked(_, Fork fork) -> report(team, peer, fork, own);
      case Answer.Signed signed -> follow(team, peer, body, signed, own);
    }
  }

  private void follow(
      LockedTeam team,
      Peer peer,
      Body.Cosignature body,
      Answer.Signed answer,
      PublishedLedger own) {
    SignedHead held = answer.held();
    LastOffer last = LastOffer.to(team.tx(), team.id(), peer.name());
    int round = Objects.requireNonNullElse(body.round(), 0);
    boolean ours = isPartOf(own, held);
    if (ours) {
      Instant now = team.decisions().now();
      new Cosignatures(team.tx(), team.id())
          .keep(
              peer.name(),
              answer.key(),
              body.note(),
              answer.time().isAfter(now) ? now : answer.time());
    }
    boolean done = ours && held.size() >= last.size();
    boolean moved = !held.equals(last.told()) || round != last.round();
    new LastOffer(held, round, last.size(), last.at(), done || (ours && moved) ? 0 : last.tries())
        .keep(team, peer.name());
    if (moved && !done) {
      offers.send(team, peer.name());
    }
  }

  /** A peer has one open alarm at a time, and none twice, so it cannot fill the ledger. */
  private void report(LockedTeam team, Peer peer, Fork fork, PublishedLedger own) {
    if (alarms.all(team.tx(), team.id()).stream()
        .filter(alarm -> alarm.isOwn() && alarm.peer().equals(peer.name()))
        .noneMatch(alarm -> alarm.isOpen() || alarm.fork().equals(fork))) {
      alarms.raise(
          team,
          Alarm.REPORTED,
          peer.name(),
          fork,
          own.keys().keys().stream().map(KeyHistory.Key::key).toList());
    }
  }

  private static boolean isPartOf(PublishedLedger own, SignedHead head) {
    Checkpoint claimed = head.checkpoint();
    return claimed.size() <= own.size()
        && head.isSignedBy(List.of(own.keys().signerOf(claimed.size())))
        && own.fromTree(tree -> tree.first(claimed.size()).root()).equals(claimed.root());
  }

  private static Answer read(Body.Cosignature body, Peer peer, String origin) {
    try {
      Answer answer =
          body.fork() == null ? signed(body.note(), peer) : forked(Fork.parse(body.fork()));
      if (!answer.held().origin().equals(origin)) {
        throw new Unverifiable("The checkpoint is that of another ledger.");
      }
      return answer;
    } catch (Unverifiable e) {
      throw Refusal.refused(
          "cosignature-invalid",
          e.getMessage(),
          "If the peer has a new witness key, it passes once the hand-over has come.");
    }
  }

  private static Answer forked(Fork fork) {
    return new Answer.Forked(fork.held(), fork);
  }

  private static Answer signed(String note, Peer peer) {
    SignedHead held = SignedHead.under(note);
    return peer.witnessKeys().stream()
        .flatMap(key ->
            Cosignature.time(note, key).map(time -> new Answer.Signed(held, key, time)).stream())
        .findFirst()
        .orElseThrow(() ->
            new Unverifiable("The checkpoint is not cosigned by a known key of the witness."));
  }
}
