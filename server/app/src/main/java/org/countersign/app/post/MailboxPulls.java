package org.countersign.app.post;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.git.Mailbox;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.envelope.EnvelopeFault;
import org.countersign.core.envelope.Sealed;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Arrival;
import org.countersign.core.post.Tally;
import org.jspecify.annotations.Nullable;

/** Takes the new commits of a peer's ref. */
@Service
final class MailboxPulls {
  /** A hand-over, a new pairing or the clock may end these. */
  private static final Set<String> PASSING =
      Set.of(
          EnvelopeFault.UNKNOWN_KEY.word(),
          EnvelopeFault.REVOKED_KEY.word(),
          EnvelopeFault.OTHER_DIALECT.word(),
          EnvelopeFault.FUTURE_DATE.word());

  private record Step(List<Arrival> arrivals, boolean goesOn) {}

  private final Database database;
  private final Decisions decisions;
  private final Mailboxes mailboxes;
  private final Arrivals arrivals;

  @Inject
  MailboxPulls(Database database, Decisions decisions, Mailboxes mailboxes, Arrivals arrivals) {
    this.database = database;
    this.decisions = decisions;
    this.mailboxes = mailboxes;
    this.arrivals = arrivals;
  }

  Tally pull(TeamId team, Peer peer) {
    MailboxRef ref =
        database.call(team.organisation(), tx -> MailboxRef.of(tx, team, peer, peer.name()));
    List<Arrival> taken = new ArrayList<>();
    if (ref.broken() == null) {
      mailboxes.noting(
          ref,
          () -> {
            try (Mailbox mailbox = mailboxes.open(team, peer)) {
              read(mailbox, ref, peer, taken);
            }
          });
    }
    return Tally.of(taken);
  }

  private void read(Mailbox mailbox, MailboxRef ref, Peer peer, List<Arrival> taken) {
    List<CommitId> commits = mailboxes.news(mailbox, ref).map(Mailbox.News::commits).orElse(null);
    if (commits == null) {
      return;
    }
    boolean goesOn = true;
    while (goesOn && taken.size() < commits.size()) {
      CommitId from = taken.isEmpty() ? ref.tip() : commits.get(taken.size() - 1);
      List<CommitId> rest = commits.subList(taken.size(), commits.size());
      Step step =
          arrivals.inBatch(
              ref.team(), Way.MAILBOX, batch -> step(batch, mailbox, ref, peer, from, rest));
      taken.addAll(step.arrivals());
      goesOn = step.goesOn();
    }
    if (goesOn) {
      readAgain(mailbox, ref, peer, taken);
    }
    if (!taken.isEmpty() && Batch.TOO_MANY.equals(taken.getLast().code())) {
      throw Refusal.refused(
          Batch.TOO_MANY,
          "The peer has sent more than its terms allow in an hour.",
          "The rest stays in the mailbox, and is read later.");
    }
  }

  /** Nobody pushes an envelope twice, so one that came too early is looked at with each pull. */
  private void readAgain(Mailbox mailbox, MailboxRef ref, Peer peer, List<Arrival> taken) {
    UUID organisation = ref.team().organisation();
    for (CommitId commit : database.call(organisation, ref::waiting)) {
      Mailbox.Content content = mailbox.read(commit, peer.dialect().maxMailboxBytes());
      if (content instanceof Mailbox.Content.Line(var line)
          && database.call(organisation, tx -> isEarly(arrivals.checks(tx, ref.team()), line))) {
        continue;
      }
      Arrival arrival =
          arrivals.inBatch(
              ref.team(),
              Way.MAILBOX,
              batch -> {
                Arrival late = take(batch, peer, content);
                if (!Batch.TOO_MANY.equals(late.code())) {
                  ref.stopWaiting(batch.team().tx(), commit);
                }
                return late;
              });
      taken.add(arrival);
      if (Batch.TOO_MANY.equals(arrival.code())) {
        return;
      }
    }
  }

  /** It records nothing, and needs no lock. */
  private boolean isEarly(Checks checks, byte[] line) {
    Sealed sealed = Sealed.parse(line);
    try {
      var _ = checks.open(sealed, decisions.now());
      return false;
    } catch (Refusal refusal) {
      return PASSING.contains(refusal.code()) && sealed.header().exp().isAfter(decisions.now());
    }
  }

  /** The envelopes and the ref's new place are one transaction. */
  private static Step step(
      Batch batch,
      Mailbox mailbox,
      MailboxRef ref,
      Peer peer,
      @Nullable CommitId from,
      List<CommitId> commits) {
    Tx tx = batch.team().tx();
    List<Arrival> arrivals = new ArrayList<>();
    boolean goesOn = ref.isAt(tx, from);
    CommitId reached = null;
    while (goesOn && !batch.isFull() && arrivals.size() < commits.size()) {
      CommitId commit = commits.get(arrivals.size());
      Arrival arrival = take(batch, peer, mailbox.read(commit, peer.dialect().maxMailboxBytes()));
      arrivals.add(arrival);
      if (arrival.code() != null && PASSING.contains(arrival.code())) {
        ref.keepWaiting(tx, commit);
      }
      goesOn = !Batch.TOO_MANY.equals(arrival.code());
      reached = goesOn ? commit : reached;
    }
    if (reached != null) {
      ref.moveTo(tx, reached);
      ref.putOff(tx, batch.team().decisions().now().plus(Mailboxes.EVERY));
    }
    return new Step(arrivals, goesOn);
  }

  private static Arrival take(Batch batch, Peer peer, Mailbox.Content content) {
    return switch (content) {
      case Mailbox.Content.Line(var bytes) -> batch.take(bytes, peer.name());
      case Mailbox.Content.TooLarge _ ->
          batch.refuse(
              peer.name(),
              EnvelopeFault.TOO_LARGE.refusal("A commit's envelope is too large for a mailbox."));
      case Mailbox.Content.Other _ ->
          batch.refuse(
              peer.name(),
              Refusal.refused(
                  "bad-tree",
                  "A commit holds something other than the one file envelope.json.",
                  "Ask the peer who can push to its ref."));
    };
  }
}
