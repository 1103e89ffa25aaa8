package org.countersign.app.post;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.countersign.app.authority.LockedTeam;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.envelope.Body;
import org.countersign.core.envelope.Body.Receipt.Outcome;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.Envelope;
import org.countersign.core.envelope.EnvelopeFault;
import org.countersign.core.envelope.Header;
import org.countersign.core.envelope.Kind;
import org.countersign.core.envelope.Opened;
import org.countersign.core.envelope.Sealed;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.Way;
import org.countersign.core.post.Arrival;
import org.countersign.core.post.EnvelopeState;
import org.jspecify.annotations.Nullable;

/** The lines that arrive in one transaction, under the team's lock. */
final class Batch {
  static final String TOO_MANY = "peer-rate-exceeded";

  /** Of checkpoints, cosignatures and hand-overs, which do not count against a peer's rate. */
  private static final int OWN_KINDS_AN_HOUR = 600;

  /** A handler has refused a line, and may have written before it did. */
  static final class Rejected extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int position;
    final Refusal refusal;

    Rejected(int position, Refusal refusal) {
      super(refusal);
      this.position = position;
      this.refusal = refusal;
    }
  }

  private record Allowance(String peer, boolean forPerson) {}

  private final LockedTeam team;
  private final Way way;
  private final Checks checks;
  private final Outbox outbox;
  private final Iterable<Handler> handlers;
  private final Map<Integer, Refusal> rejected;
  private final Map<Allowance, Long> used = new HashMap<>();
  private final Map<String, Long> lastSeq = new HashMap<>();
  private int lines;
  private long bytes;

  Batch(
      LockedTeam team,
      Way way,
      Checks checks,
      Outbox outbox,
      Iterable<Handler> handlers,
      Map<Integer, Refusal> rejected) {
    this.team = team;
    this.way = way;
    this.checks = checks;
    this.outbox = outbox;
    this.handlers = handlers;
    this.rejected = rejected;
  }

  LockedTeam team() {
    return team;
  }

  boolean isFull() {
    return lines >= Arrivals.BATCH || bytes >= Arrivals.BATCH_BYTES;
  }

  /** {@code owner} is that of the mailbox's ref, which carries nobody else's envelopes. */
  Arrival take(byte[] line, @Nullable String owner) {
    bytes += line.length;
    String from = Objects.requireNonNullElse(owner, Refused.STRANGER);
    Opened opened;
    try {
      Sealed sealed = Sealed.parse(line);
      String named = sealed.header().from();
      if (owner != null && !owner.equals(named)) {
        throw Refusal.refused(
            "other-owner",
            "The envelope is from %s, and lies in the ref of %s.".formatted(named, owner),
            "Ask the peer who can push to its ref.");
      }
      from = checks.peer(named).map(Peer::name).orElse(from);
      opened = checks.open(sealed, team.decisions().now());
    } catch (Refusal refusal) {
      return refuse(from, refusal);
    }
    Arrival arrival =
        admit(checks.peer(from).orElseThrow(), opened, new String(line, UTF_8).strip());
    lines++;
    return arrival;
  }

  /** For what is no envelope of a peer. */
  Arrival refuse(String peer, Refusal why) {
    lines++;
    return record(peer, why);
  }

  private Arrival admit(Peer peer, Opened opened, String line) {
    Envelope envelope = opened.envelope();
    if (envelope.body() instanceof Body.Receipt receipt) {
      return new Receipts(team).take(peer.name(), receipt);
    }
    Optional<StoredEnvelope> earlier =
        StoredEnvelope.byId(team.tx(), team.id(), peer.name(), true, envelope.id());
    if (earlier.isPresent()) {
      return again(earlier.get(), envelope.header());
    }
    Optional<Refusal> early = outOfOrder(envelope).or(() -> overRate(peer, envelope.kind()));
    if (early.isPresent()) {
      return record(peer.name(), early.get());
    }
    Refusal handlers = rejected.get(lines);
    if (handlers != null) {
      // It gets no receipt, so by HTTPS or in a file it comes again, perhaps in its turn.
      return record(peer.name(), handlers);
    }

    Optional<Refusal> barred = Outbox.outsideTerms(peer, envelope.kind(), envelope.dataClass());
    used.merge(new Allowance(peer.name(), envelope.kind().forPerson()), 1L, Long::sum);
    if (barred.isPresent()) {
      StoredEnvelope stored = store(opened, line, EnvelopeState.REFUSED);
      outbox.firstReceipt(team, checks.own(), peer, stored, Outcome.REFUSED, barred.get().code());
      return record(peer.name(), barred.get());
    }
    return accept(peer, opened, line);
  }

  private Arrival accept(Peer peer, Opened opened, String line) {
    Envelope envelope = opened.envelope();
    boolean held = envelope.kind().forPerson();
    StoredEnvelope stored = store(opened, line, held ? EnvelopeState.HELD : EnvelopeState.APPLIED);
    lastSeq.put(peer.name(), envelope.seq());
    outbox.firstReceipt(team, checks.own(), peer, stored, Outcome.DELIVERED, null);
    try {
      for (Handler handler : handlers) {
        if (handler.handles(envelope.kind())) {
          handler.arrived(team, peer, stored, envelope);
        }
      }
    } catch (Refusal refusal) {
      throw refusal.kind() == Refusal.Kind.UNAVAILABLE ? refusal : new Rejected(lines, refusal);
    }
    if (envelope.kind() == Kind.ROTATION) {
      checks.readPeers();
    }
    return held
        ? new Arrival(Arrival.Outcome.HELD, stored.name(), null, null)
        : new Arrival(Arrival.Outcome.HANDLED, null, null, null);
  }

  private Arrival again(StoredEnvelope earlier, Header header) {
    Refusal replay =
        EnvelopeFault.REPLAY.refusal("The envelope %s has come before.".formatted(header.id()));
    Arrival refused = record(earlier.peer(), replay);
    if (!earlier.header().equals(header)) {
      return refused;
    }
    Outbox.repeatReceipt(team.tx(), earlier);
    return new Arrival(
        Arrival.Outcome.DOUBLED,
        earlier.number() > 0 ? earlier.name() : null,
        replay.code(),
        replay.reason());
  }

  /** WOUF's rule. Between Countersign peers, the id alone tells a replay. */
  private Optional<Refusal> outOfOrder(Envelope envelope) {
    if (envelope.dialect() != Dialect.WOUF) {
      return Optional.empty();
    }
    long last =
        lastSeq.computeIfAbsent(
            envelope.from(),
            peer ->
                team.tx()
                    .one(
                        "select coalesce(max(seq), 0) from envelope where team_id = ? and peer = ? and incoming and state = 'APPLIED'",
                        row -> row.getLong(1),
                        team.id().team(),
                        peer));
    return envelope.seq() > last
        ? Optional.empty()
        : Optional.of(
            EnvelopeFault.REPLAY.refusal(
                "The envelope has the number %d, and %s has already sent %d."
                    .formatted(envelope.seq(), envelope.from(), last)));
  }

  private Optional<Refusal> overRate(Peer peer, Kind kind) {
    int most = kind.forPerson() ? peer.terms().perHour() : OWN_KINDS_AN_HOUR;
    if (used.computeIfAbsent(new Allowance(peer.name(), kind.forPerson()), this::lastHour) < most) {
      return Optional.empty();
    }
    return Optional.of(
        new Refusal(
            Refusal.Kind.TOO_MANY,
            TOO_MANY,
            "The peer %s may send %d envelopes an hour, and has sent as many."
                .formatted(peer.name(), most),
            "It can come again later."));
  }

  private long lastHour(Allowance allowance) {
    return team.tx()
        .one(
            "select count(*) from envelope where team_id = ? and peer = ? and incoming and created_at > ? and kind = any (?)",
            row -> row.getLong(1),
            team.id().team(),
            allowance.peer(),
            team.decisions().now().minus(Duration.ofHours(1)),
            Stream.of(Kind.values())
                .filter(kind -> kind.forPerson() == allowance.forPerson())
                .map(Kind::name)
                .toArray(String[]::new));
  }

  private StoredEnvelope store(Opened opened, String line, EnvelopeState state) {
    return new EnvelopeRows(team).add(Authority.SERVER, opened, line, state, way);
  }

  private Arrival record(String peer, Refusal why) {
    new Refused(team.decisions(), team.tx(), team.id()).record(peer, way, why);
    return Arrival.refused(why);
  }
}
