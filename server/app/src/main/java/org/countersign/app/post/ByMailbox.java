package org.countersign.app.post;

import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.git.Clones;
import org.countersign.app.git.Mailbox;
import org.countersign.app.git.Remote;
import org.countersign.app.peer.Identities;
import org.countersign.app.permit.Permitted;
import org.countersign.app.post.Departures.Departure;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Secrets;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.egress.Permits;
import org.countersign.core.envelope.EnvelopeFault;
import org.countersign.core.envelope.Sealed;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.PeerRoute;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Arrival;
import org.countersign.core.post.Tally;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * The way through a git mailbox. No lock is held while git talks: a ref is compared and swapped, on
 * the remote and in its row, so any number of servers may do this at once.
 */
@Service
final class ByMailbox {
  private static final Duration EVERY = Duration.ofMinutes(1);

  private static final int MOST_A_PUSH = 1000;
  private static final long MOST_BYTES_A_PUSH = 16 << 20;
  private static final int MOST_RACES = 5;
  private static final String NOT_THERE = "mailbox is distinct from ?";

  /** A hand-over, a new pairing or the clock may end these. */
  private static final Set<String> PASSING =
      Set.of(
          EnvelopeFault.UNKNOWN_KEY.word(),
          EnvelopeFault.REVOKED_KEY.word(),
          EnvelopeFault.OTHER_DIALECT.word(),
          EnvelopeFault.FUTURE_DATE.word());

  private record Step(List<Arrival> arrivals, boolean goesOn) {}

  private record Load(MailboxRef ref, List<Departure> departures) {}

  private enum Push {
    DONE,
    MORE,
    RACED
  }

  private final Database database;
  private final Decisions decisions;
  private final Clones clones;
  private final Secrets secrets;
  private final Permitted permitted;
  private final Identities identities;
  private final Arrivals arrivals;
  private final Departures departures;

  @Inject
  ByMailbox(
      Database database,
      Decisions decisions,
      Clones clones,
      Secrets secrets,
      Permitted permitted,
      Identities identities,
      Arrivals arrivals,
      Departures departures) {
    this.database = database;
    this.decisions = decisions;
    this.clones = clones;
    this.secrets = secrets;
    this.permitted = permitted;
    this.identities = identities;
    this.arrivals = arrivals;
    this.departures = departures;
  }

  /** The peer's ref, then the team's own. */
  List<MailboxRef> refs(Tx tx, TeamId team, Peer peer) {
    return peer.terms().route().way() != Way.MAILBOX
        ? List.of()
        : List.of(MailboxRef.of(tx, team, peer, peer.name()), own(tx, team, peer));
  }

  /** What the timer does: it pulls once a minute, and pushes as soon as something waits. */
  void tend(TeamId team, Peer peer) {
    UUID organisation = team.organisation();
    MailboxRef theirs =
        database.call(organisation, tx -> MailboxRef.of(tx, team, peer, peer.name()));
    if (!theirs.dueAt().isAfter(decisions.now())) {
      database.run(organisation, tx -> theirs.putOff(tx, decisions.now().plus(EVERY)));
      var _ = exchange(team, peer);
    } else if (database.call(organisation, tx -> isPushDue(tx, team, peer))) {
      push(team, peer);
    }
  }

  /** A push that has failed, or that a halt keeps back, waits for the next pull. */
  private boolean isPushDue(Tx tx, TeamId team, Peer peer) {
    if (!departures.has(tx, team, peer, NOT_THERE, address(peer))) {
      return false;
    }
    MailboxRef own = own(tx, team, peer);
    return own.problem() == null
        && own.broken() == null
        && !departures
            .next(decisions.lock(tx, team), peer, 1, 0, NOT_THERE, address(peer))
            .isEmpty();
  }

  /** Pulls, and then pushes, so that the receipts go along. Trouble is noted on the ref. */
  Tally exchange(TeamId team, Peer peer) {
    Tally tally = pull(team, peer);
    push(team, peer);
    return tally;
  }

  private Tally pull(TeamId team, Peer peer) {
    MailboxRef ref =
        database.call(team.organisation(), tx -> MailboxRef.of(tx, team, peer, peer.name()));
    List<Arrival> taken = new ArrayList<>();
    if (ref.broken() == null) {
      noting(
          ref,
          () -> {
            try (Mailbox mailbox = open(team, peer)) {
              read(mailbox, ref, peer, taken);
            }
          });
    }
    return Tally.of(taken);
  }

  private void read(Mailbox mailbox, MailboxRef ref, Peer peer, List<Arrival> taken) {
    List<CommitId> commits = news(mailbox, ref).map(Mailbox.News::commits).orElse(null);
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
      ref.putOff(tx, batch.team().decisions().now().plus(EVERY));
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

  private void push(TeamId team, Peer peer) {
    MailboxRef ref = database.call(team.organisation(), tx -> own(tx, team, peer));
    if (ref.broken() != null) {
      return;
    }
    noting(
        ref,
        () -> {
          try (Mailbox mailbox = open(team, peer)) {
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
    MailboxRef ref = database.call(team.organisation(), tx -> own(tx, team, peer));
    Mailbox.News news = ref.broken() == null ? news(mailbox, ref).orElse(null) : null;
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
                  own(tx, team, peer),
                  departures.next(
                      locked, peer, MOST_A_PUSH, MOST_BYTES_A_PUSH, NOT_THERE, address(peer)));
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
          Departures.sent(locked, List.copyOf(there), Way.MAILBOX, address(peer), Authority.SERVER);
          return departures.has(tx, team, peer, NOT_THERE, address(peer)) ? Push.MORE : Push.DONE;
        });
  }

  /** Empty if the ref is broken, which stops it. */
  private Optional<Mailbox.News> news(Mailbox mailbox, MailboxRef ref) {
    Mailbox.News news = mailbox.fetch(ref.owner(), ref.tip(), ref.accepted());
    Mailbox.Break broken = news.broken();
    if (broken == null) {
      return Optional.of(news);
    }
    database.run(
        ref.team().organisation(),
        tx -> ref.stop(decisions.lock(tx, ref.team()), broken, news.tip()));
    return Optional.empty();
  }

  private void noting(MailboxRef ref, Runnable work) {
    UUID organisation = ref.team().organisation();
    database.run(organisation, tx -> ref.putOff(tx, decisions.now().plus(EVERY)));
    String problem = trouble(work);
    database.run(organisation, tx -> ref.looked(tx, decisions.now(), problem));
  }

  private static @Nullable String trouble(Runnable work) {
    try {
      work.run();
      return null;
    } catch (Refusal refusal) {
      return Printable.storable(refusal.getMessage());
    }
  }

  private MailboxRef own(Tx tx, TeamId team, Peer peer) {
    return MailboxRef.of(tx, team, peer, identities.card(tx, team).orElseThrow().name());
  }

  private Mailbox open(TeamId team, Peer peer) {
    PeerRoute route = peer.terms().route();
    Permits permits = permitted.of(team.organisation());

    ByHttps.requireTls(address(peer));
    Remote remote =
        new Remote(
            address(peer), secrets.credentialOf(team, peer), route.hostKey(), permits::covers);
    return clones.mailbox(team.team(), remote, peer.dialect().namespace());
  }

  private static String address(Peer peer) {
    return Objects.requireNonNull(peer.terms().route().address());
  }
}
