package org.countersign.app.siem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import org.countersign.app.Service;
import org.countersign.app.jobs.Chore;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.PublishedLedger;
import org.countersign.app.monitoring.Posting;
import org.countersign.app.notify.Undelivered;
import org.countersign.app.siem.Positions.Position;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.ledger.Entry;
import org.countersign.core.ledger.Hash;
import org.countersign.core.monitoring.MonitoringSettings;
import org.countersign.core.monitoring.MonitoringStatus;
import org.countersign.core.monitoring.MonitoringStatus.StreamState;
import org.countersign.core.monitoring.Receiver;
import org.countersign.core.signature.Unverifiable;
import org.countersign.gateway.Uplink;
import org.jspecify.annotations.Nullable;

/**
 * Sends each ledger in its order. A position moves only once the receiver has confirmed, in the
 * transaction that locked it. So a crash repeats a batch, and never leaves one out.
 */
@Service
public final class LedgerStream {
  private static final Logger LOG = Logger.getLogger(LedgerStream.class.getName());
  private static final Duration PAUSE = Duration.ofSeconds(5);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration BEHIND = Duration.ofMinutes(5);
  private static final Duration QUIET = Duration.ofMillis(200);
  private static final Duration REST = Duration.ofMinutes(1);
  private static final int MOST_ENTRIES = 500;

  /**
   * With the last entry and each one's wrapping, under the 1 MB at which receivers tend to refuse.
   */
  private static final int MOST_BYTES = 600_000;

  private enum Sent {
    SOME,
    NONE,
    RECEIVER_AWAY
  }

  /** Finding again that a ledger is stopped means reading all of it. */
  private final Map<UUID, Instant> resting = new ConcurrentHashMap<>();

  private final Chore chore = new Chore("siem");
  private final @Nullable Receiver receiver;
  private final Database database;
  private final Ledger ledger;
  private final Uplink uplink;
  private final Clock clock;

  @Inject
  LedgerStream(
      MonitoringSettings settings, Database database, Ledger ledger, Uplink uplink, Clock clock) {
    this.receiver = settings.siem();
    this.database = database;
    this.ledger = ledger;
    this.uplink = uplink;
    this.clock = clock;
  }

  public void start() {
    if (receiver != null) {
      chore.repeat(Duration.ZERO, PAUSE, () -> send(receiver, database.organisations()));
    }
  }

  public void stop() {
    chore.stop();
  }

  /** The teams take turns, a batch each, until none has any more that can be sent. */
  void send(Receiver to, List<UUID> organisations) {
    for (boolean more = true; more; ) {
      more = false;
      for (UUID organisation : organisations) {
        for (Position position :
            database.call(organisation, tx -> due(new Positions(tx, to.toString())))) {
          if (chore.isStopped()) {
            return;
          }
          Sent sent = database.call(organisation, tx -> sendBatch(tx, to, position));
          if (sent == Sent.RECEIVER_AWAY) {
            return;
          }
          more |= sent == Sent.SOME;
        }
      }
    }
  }

  private static List<Position> due(Positions positions) {
    List<Position> due = positions.all().stream().filter(Position::isDue).toList();
    due.stream()
        .filter(position -> !position.known())
        .forEach(position -> positions.add(position.team()));
    return due;
  }

  private Sent sendBatch(Tx tx, Receiver to, Position position) {
    if (clock.instant().isBefore(resting.getOrDefault(position.team(), Instant.MIN))) {
      return Sent.NONE;
    }
    // A server that vanishes while it holds the lock must not stop the others.
    tx.update("set local idle_in_transaction_session_timeout = '90s'");
    Positions positions = new Positions(tx, to.toString());
    Positions.Mark mark = positions.lock(position.team()).orElse(null);
    if (mark == null) {
      return Sent.NONE;
    }
    String problem = null;
    Sent sent = Sent.NONE;
    try {
      List<StreamedEntry> batch = batch(positions, position, mark);
      if (!batch.isEmpty()) {
        deliver(to, batch);
        positions.advance(position.team(), batch.getLast().entry(), clock.instant());
        sent = Sent.SOME;
      }
    } catch (Undelivered e) {
      problem = String.valueOf(e.getMessage());
      // A receiver that answers may still take the other teams' entries.
      sent = e.isUnreached() ? Sent.RECEIVER_AWAY : Sent.NONE;
    } catch (Refusal | Unverifiable stopped) {
      resting.put(position.team(), clock.instant().plus(REST));
      problem =
          "The ledger of the team %s cannot be verified, so it is not sent. `countersign ledger audit` says why."
              .formatted(position.team());
    }
    positions.note(position.team(), problem);
    if (problem != null && position.problem() == null) {
      LOG.warning("Ledger entries wait for the SIEM. " + problem);
    }
    return sent;
  }

  /** Only what the server has verified, under a checkpoint that is kept. */
  private List<StreamedEntry> batch(Positions positions, Position position, Positions.Mark mark) {
    TeamId team = new TeamId(positions.tx().organisation(), position.team());
    PublishedLedger published = ledger.published(positions.tx(), team);
    // A ledger that went on without its tail has other entries at those indexes, and starts over.
    Optional<String> last =
        positions.entry(team.team(), mark.next() - 1).map(leaf -> Hash.ofLeaf(leaf).hex());
    long next = last.isPresent() && last.get().equals(mark.lastHash()) ? mark.next() : 0;
    List<StreamedEntry> batch = new ArrayList<>();
    int bytes = 0;
    for (byte[] leaf :
        positions.entries(team.team(), next, Math.min(published.size(), next + MOST_ENTRIES))) {
      long index = next + batch.size();
      batch.add(
          new StreamedEntry(
              team,
              position.name(),
              Entry.parse(leaf, index),
              index + 1 == published.size() ? published.checkpoint() : null));
      bytes += leaf.length;
      if (bytes > MOST_BYTES) {
        break;
      }
    }
    return batch;
  }

  private void deliver(Receiver to, List<StreamedEntry> batch) throws Undelivered {
    if (to.isSyslog()) {
      new Syslog(uplink, to.target(), PATIENCE, QUIET).send(batch);
    } else {
      String lines = batch.stream().map(StreamedEntry::json).collect(joining("\n", "", "\n"));
      new Posting(uplink, to, PATIENCE).post("application/x-ndjson", lines.getBytes(UTF_8));
    }
  }

  /** Empty if there is no SIEM. */
  public Optional<MonitoringStatus.Siem> status() {
    return Optional.ofNullable(receiver).map(to -> status(to, database.organisations()));
  }

  MonitoringStatus.Siem status(Receiver to, List<UUID> organisations) {
    List<Position> all = new ArrayList<>();
    List<Instant> waiting = new ArrayList<>();
    for (UUID organisation : organisations) {
      database.run(
          organisation,
          tx -> {
            Positions positions = new Positions(tx, to.toString());
            for (Position position : positions.all()) {
              all.add(position);
              nextTime(positions, position).ifPresent(waiting::add);
            }
          });
    }
    Instant since = waiting.stream().min(Comparator.naturalOrder()).orElse(null);
    String problem =
        all.stream().map(Position::problem).filter(Objects::nonNull).findFirst().orElse(null);
    boolean behind = since != null && since.isBefore(clock.instant().minus(BEHIND));
    return new MonitoringStatus.Siem(
        to.toString(),
        problem != null
            ? StreamState.FAILING
            : behind ? StreamState.BEHIND : StreamState.UP_TO_DATE,
        all.stream().mapToLong(Position::next).sum(),
        all.stream().mapToLong(position -> Math.max(0, position.size() - position.next())).sum(),
        since,
        all.stream()
            .map(Position::sentAt)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(null),
        problem);
  }

  private static Optional<Instant> nextTime(Positions positions, Position position) {
    if (position.next() >= position.size()) {
      return Optional.empty();
    }
    try {
      return positions
          .entry(position.team(), position.next())
          .map(leaf -> Entry.parse(leaf, position.next()).time());
    } catch (Unverifiable e) {
      return Optional.empty();
    }
  }
}
