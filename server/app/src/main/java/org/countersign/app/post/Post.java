package org.countersign.app.post;

import jakarta.inject.Inject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Peers;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.Way;
import org.countersign.core.post.EnvelopeState;
import org.countersign.core.post.OutboxView;
import org.countersign.core.post.Pulled;
import org.countersign.core.post.Tally;
import org.countersign.core.request.InboxItem;
import org.jspecify.annotations.Nullable;

/** What people see of the post, and what they do with it. */
@Service
public final class Post {
  private static final int MOST_SHOWN = 200;

  private final Database database;
  private final Decisions decisions;
  private final Peers peers;
  private final Identities identities;
  private final StoredEnvelopes envelopes;
  private final Departures departures;
  private final ByMailbox mailbox;
  private final ByHttps https;

  @Inject
  Post(
      Database database,
      Decisions decisions,
      Peers peers,
      Identities identities,
      StoredEnvelopes envelopes,
      Departures departures,
      ByMailbox mailbox,
      ByHttps https) {
    this.database = database;
    this.decisions = decisions;
    this.peers = peers;
    this.identities = identities;
    this.envelopes = envelopes;
    this.departures = departures;
    this.mailbox = mailbox;
    this.https = https;
  }

  public OutboxView outbox(Caller caller, String teamName) {
    return database.call(
        caller.organisation(), tx -> view(tx, Access.team(tx, caller, teamName), caller));
  }

  /** Pulls each mailbox, and sends what waits, without the usual pauses. */
  public Pulled pull(Caller caller, String teamName, @Nullable String peerName) {
    record Round(TeamId team, List<Peer> peers) {}
    Round round =
        database.call(
            caller.organisation(),
            tx -> {
              LockedTeam team = lock(tx, caller, teamName);
              List<Peer> chosen =
                  peerName == null
                      ? peers.active(tx, team.id())
                      : List.of(peers.require(tx, team.id(), peerName));
              chosen.forEach(peer -> ByHttps.hurry(tx, team.id(), peer));
              return new Round(team.id(), chosen);
            });
    return new Pulled(
        round.peers().stream()
            .filter(peer -> peer.terms().route().way() != Way.HAND)
            .map(peer -> exchange(round.team(), peer))
            .toList());
  }

  private Pulled.FromPeer exchange(TeamId team, Peer peer) {
    if (peer.terms().route().way() == Way.HTTPS) {
      return new Pulled.FromPeer(
          peer.name(), Tally.of(List.of()), https.send(team, peer).orElse(null));
    }
    Tally arrived = mailbox.exchange(team, peer);
    String problem =
        database.call(team.organisation(), tx -> mailbox.refs(tx, team, peer)).stream()
            .flatMap(ref -> Stream.ofNullable(ref.broken() == null ? ref.problem() : why(ref)))
            .findFirst()
            .orElse(null);
    return new Pulled.FromPeer(peer.name(), arrived, problem);
  }

  /** A stopped ref is read again from its start, and the team's own gets back what it has lost. */
  public OutboxView resume(Caller caller, String teamName, String peerName) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = lock(tx, caller, teamName);
          Peer peer = peers.require(tx, team.id(), peerName);
          List<MailboxRef> stopped = stopped(tx, team.id(), peer);
          if (stopped.isEmpty()) {
            throw Refusal.refused(
                "mailbox-not-stopped",
                "No ref of the mailbox with %s is stopped.".formatted(peer.name()),
                "`countersign envelope outbox` shows how the ways stand.");
          }
          for (MailboxRef ref : stopped) {
            ref.resume(team, caller.actor());
            if (!ref.owner().equals(peer.name())) {
              tx.update(
                  "update envelope set mailbox = null where team_id = ? and mailbox = ? and "
                      + Departures.OPEN,
                  team.id().team(),
                  ref.address());
            }
          }
          return view(tx, team.id(), caller);
        });
  }

  /** An attempt that is under way may still arrive. Its receipt then says so. */
  public OutboxView withdraw(Caller caller, String teamName, String name) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = lock(tx, caller, teamName);
          StoredEnvelope stored = envelopes.get(tx, team.id(), name);
          if (stored.state() != EnvelopeState.QUEUED) {
            throw Refusal.refused(
                "envelope-not-queued",
                "The envelope %s is not queued.".formatted(stored.name()),
                "Only one that has not left can be withdrawn.");
          }
          new EnvelopeRows(team)
              .move(
                  stored,
                  EnvelopeState.FAILED,
                  "It was withdrawn.",
                  caller.actor(),
                  Map.of("cause", "withdrawn"));
          return view(tx, team.id(), caller);
        });
  }

  /** The stopped refs, for those who may resume them. */
  public List<InboxItem> inbox(
      Tx tx, TeamId team, String teamName, Standing standing, Caller caller) {
    if (standing.peers().isEmpty() || !mayAct(standing, caller)) {
      return List.of();
    }
    return peers.active(tx, team).stream()
        .flatMap(peer ->
            stopped(tx, team, peer).stream()
                .limit(1)
                .map(ref ->
                    new InboxItem(
                        InboxItem.Need.RESUME_MAILBOX,
                        teamName,
                        peer.name(),
                        why(ref),
                        Objects.requireNonNull(ref.brokenAt()))))
        .toList();
  }

  private LockedTeam lock(Tx tx, Caller caller, String teamName) {
    LockedTeam team = decisions.lock(tx, caller, teamName);
    team.require(caller.actor(), new Act.Hold(TeamRole.LEAD));
    return team;
  }

  private boolean mayAct(Standing standing, Caller caller) {
    return decisions.decide(standing, caller.actor(), new Act.Hold(TeamRole.LEAD)).isEmpty();
  }

  private List<MailboxRef> stopped(Tx tx, TeamId team, Peer peer) {
    return mailbox.refs(tx, team, peer).stream().filter(ref -> ref.broken() != null).toList();
  }

  private static String why(MailboxRef ref) {
    return switch (Objects.requireNonNull(ref.broken())) {
      case REWOUND ->
          "The mailbox's ref %s is gone, or its history was rewritten.".formatted(ref.ref());
      case NOT_LINEAR -> "The mailbox's ref %s has a merge.".formatted(ref.ref());
      case TOO_LARGE ->
          "The mailbox's ref %s holds more than the server fetches.".formatted(ref.ref());
      case INVALID -> "The mailbox's ref %s is no commit that can be read.".formatted(ref.ref());
    };
  }

  private OutboxView view(Tx tx, TeamId team, Caller caller) {
    Standing standing = decisions.standing(tx, team);
    Map<String, Peer> all = new LinkedHashMap<>();
    peers.all(tx, team).forEach(peer -> all.put(peer.name(), peer));
    return new OutboxView(
        identities.card(tx, team).isPresent() ? PeerInbox.pathOf(team) : null,
        mayAct(standing, caller),
        all.values().stream()
            .filter(peer -> !peer.revoked())
            .map(peer -> way(tx, team, standing, peer))
            .toList(),
        tx.list(
            "select %s, subject, attempts, due_at from envelope where team_id = ? and not incoming and number is not null order by number desc limit ?"
                .formatted(StoredEnvelope.COLUMNS),
            row -> outgoing(row, standing, all),
            team.team(),
            MOST_SHOWN),
        tx.list(
            "select nullif(peer, ''), way, code, times, last_at, last_reason from envelope_refusal where team_id = ? order by last_at desc limit ?",
            row ->
                new OutboxView.RefusalCount(
                    row.getString(1),
                    Way.valueOf(row.getString(2)),
                    row.getString(3),
                    row.getLong(4),
                    row.getObject(5, OffsetDateTime.class).toInstant(),
                    row.getString(6)),
            team.team(),
            MOST_SHOWN));
  }

  private OutboxView.PeerWay way(Tx tx, TeamId team, Standing standing, Peer peer) {
    List<MailboxRef> refs = mailbox.refs(tx, team, peer);
    record Queue(int length, @Nullable String remark) {}
    Queue queue =
        tx.one(
            "select count(*), max(remark) from envelope where team_id = ? and peer = ? and state = 'QUEUED' and line is not null and expires_at > ?",
            row -> new Queue(row.getInt(1), row.getString(2)),
            team.team(),
            peer.name(),
            decisions.now());
    Optional<String> problem =
        decisions
            .decide(standing, Authority.SERVER, new Act.Proceed(Subject.TEAM))
            .or(() -> peer.closed(decisions.now()))
            .map(Refusal::getMessage)
            .or(() -> refs.stream().flatMap(ref -> Stream.ofNullable(ref.problem())).findFirst());
    return new OutboxView.PeerWay(
        peer.name(),
        peer.dialect(),
        peer.terms().route().way(),
        queue.length(),
        refs.isEmpty() ? null : refs.getFirst().lookedAt(),
        problem.orElse(queue.remark()),
        refs.stream()
            .filter(ref -> ref.broken() != null)
            .map(ref ->
                new OutboxView.StoppedRef(
                    ref.ref(),
                    Objects.requireNonNull(ref.broken()).word(),
                    why(ref),
                    Objects.requireNonNull(ref.brokenAt())))
            .toList());
  }

  private OutboxView.Outgoing outgoing(ResultSet row, Standing standing, Map<String, Peer> all)
      throws SQLException {
    StoredEnvelope stored = StoredEnvelope.read(row);
    Peer peer = Objects.requireNonNull(all.get(stored.peer()));
    Optional<Refusal> barred =
        stored.state() == EnvelopeState.QUEUED
            ? departures.barred(
                standing, peer, stored, Departures.subject(row.getString("subject")))
            : Optional.empty();
    OffsetDateTime due = row.getObject("due_at", OffsetDateTime.class);
    boolean retried = stored.awaitsReceipt() && peer.terms().route().way() == Way.HTTPS;
    return new OutboxView.Outgoing(
        stored.name(),
        stored.id(),
        stored.peer(),
        stored.kind(),
        stored.state(),
        stored.way(),
        stored.createdAt(),
        stored.header().exp(),
        row.getInt("attempts"),
        due == null || !retried ? null : due.toInstant(),
        barred.map(Refusal::getMessage).orElse(stored.remark()));
  }
}
