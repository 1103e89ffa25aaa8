package org.countersign.app.post;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.git.Mailbox;
import org.countersign.app.post.Departures.Departure;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.CommitId;
import org.countersign.core.authority.Authority;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.Way;

/** Appends what waits for a peer to the team's own ref. */
@Service
final class MailboxPushes {
  private static final int MOST_A_PUSH = 1000;
  private static final long MOST_BYTES_A_PUSH = 16 << 20;
  private static final int MOST_RACES = 5;
  private static final String NOT_THERE = "mailbox is distinct from ?";

  private record Load(MailboxRef ref, List<Departure> departures) {}

  private enum Push {
    DONE,
    MORE,
    RACED
  }

  private final Database database;
  private final Decisions decisions;
  private final Mailboxes mailboxes;
  private final Departures departures;

  @Inject
  MailboxPushes(
      Database database, Decisions decisions, Mailboxes mailboxes, Departures departures) {
    this.database = database;
    this.decisions = decisions;
    this.mailboxes = mailboxes;
    this.departures = departures;
  }

  /** A push that has failed, or that a halt keeps back, waits for the next pull. */
  boolean isDue(Tx tx, TeamId team, Peer peer) {
    if (!departures.has(tx, team, peer, NOT_THERE, Mailboxes.address(peer))) {
      return false;
    }
    MailboxRef own = mailboxes.own(tx, team, peer);
    return own.problem() == null
        && own.broken() == null
        && !departures
            .next(decisions.lock(tx, team), peer, 1, 0, NOT_THERE, Mailboxes.address(peer))
            .isEmpty();
  }

  void push(TeamId team, Peer peer) {
    MailboxRef ref = database.call(team.organisation(), tx -> mailboxes.own(tx, team, peer));
    if (ref.broken() != null) {
      return;
    }
    mailboxes.noting(
        ref,
        () -> {
          try (Mailbox mailbox = mailboxes.open(team, peer)) {
            int races = 0;
            Push push = Push.MORE;
            while (push != Push.DONE && races < MOST_RACES) {
              push = pushOnce(mailbox, team, peer);
              races += push == Push.RACED ? 1 : 0;
            }
          }
        });
  }

  /**
   * What the ref has beyond its recorded tip was pushed by another server, or before a crash. It is
   * recorded, and not pushed again.
   */
  private Push pushOnce(Mailbox mailbox, TeamId team, Peer peer) {
    MailboxRef ref = database.call(team.organisation(), tx -> mailboxes.own(tx, team, peer));
    Mailbox.News news = ref.broken() == null ? mailboxes.news(mailbox, ref).orElse(null) : null;
    if (news == null) {
      return Push.DONE;
    }
    // Asked after the fetch, so that only the push itself lies between the leave and the leaving.
    Load load =
        database.call(
            team.organisation(),
            tx -> {
              LockedTeam locked = decisions.lock(tx, team);
              return new Load(
                  mailboxes.own(tx, team, peer),
                  departures.next(
                      locked,
                      peer,
                      MOST_A_PUSH,
                      MOST_BYTES_A_PUSH,
                      NOT_THERE,
                      Mailboxes.address(peer)));
            });
    if (!Objects.equals(load.ref().tip(), ref.tip())) {
      return Push.RACED;
    }
    Set<String> there = new HashSet<>(mailbox.ids(news.commits()));
    List<Mailbox.Letter> letters = new ArrayList<>();
    for (Departure each : load.departures()) {
      if (there.add(each.stored().id())) {
        letters.add(
            new Mailbox.Letter(each.stored().id(), each.stored().header().at(), each.line()));
      }
    }
    if (there.isEmpty()) {
      return Push.DONE;
    }
    Optional<CommitId> tip =
        letters.isEmpty()
            ? Optional.ofNullable(news.tip())
            : mailbox.append(ref.owner(), news.tip(), letters);
    if (tip.isEmpty()) {
      return Push.RACED;
    }
    return database.call(
        team.organisation(),
        tx -> {
          LockedTeam locked = decisions.lock(tx, team);
          if (!ref.isAt(tx, ref.tip())) {
            return Push.RACED;
          }
          ref.moveTo(tx, tip.get());
          Departures.sent(
              locked, List.copyOf(there), Way.MAILBOX, Mailboxes.address(peer), Authority.SERVER);
          return departures.has(tx, team, peer, NOT_THERE, Mailboxes.address(peer))
              ? Push.MORE
              : Push.DONE;
        });
  }
}
