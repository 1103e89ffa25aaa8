package org.countersign.app.post;

import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Tally;

/**
 * The way through a git mailbox. No lock is held while git talks: a ref is compared and swapped, on
 * the remote and in its row, so any number of servers may do this at once.
 */
@Service
final class ByMailbox {

  private final Database database;
  private final Decisions decisions;
  private final Mailboxes mailboxes;
  private final MailboxPulls pulls;
  private final MailboxPushes pushes;

  @Inject
  ByMailbox(
      Database database,
      Decisions decisions,
      Mailboxes mailboxes,
      MailboxPulls pulls,
      MailboxPushes pushes) {
    this.database = database;
    this.decisions = decisions;
    this.mailboxes = mailboxes;
    this.pulls = pulls;
    this.pushes = pushes;
  }

  /** The peer's ref, then the team's own. */
  List<MailboxRef> refs(Tx tx, TeamId team, Peer peer) {
    return peer.terms().route().way() != Way.MAILBOX
        ? List.of()
        : List.of(MailboxRef.of(tx, team, peer, peer.name()), mailboxes.own(tx, team, peer));
  }

  /** What the timer does: it pulls once a minute, and pushes as soon as something waits. */
  void tend(TeamId team, Peer peer) {
    UUID organisation = team.organisation();
    MailboxRef theirs =
        database.call(organisation, tx -> MailboxRef.of(tx, team, peer, peer.name()));
    if (!theirs.dueAt().isAfter(decisions.now())) {
      database.run(organisation, tx -> theirs.putOff(tx, decisions.now().plus(Mailboxes.EVERY)));
      var _ = exchange(team, peer);
    } else if (database.call(organisation, tx -> pushes.isDue(tx, team, peer))) {
      pushes.push(team, peer);
    }
  }

  /** Pulls, and then pushes, so that the receipts go along. Trouble is noted on the ref. */
  Tally exchange(TeamId team, Peer peer) {
    Tally tally = pulls.pull(team, peer);
    pushes.push(team, peer);
    return tally;
  }
}
