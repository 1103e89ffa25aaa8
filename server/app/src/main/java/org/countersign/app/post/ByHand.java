package org.countersign.app.post;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.file.FileParts;
import org.countersign.app.peer.Peers;
import org.countersign.app.people.Caller;
import org.countersign.app.post.Departures.Departure;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.witness.Offers;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.envelope.EnvelopeFile;
import org.countersign.core.file.FileLimits;
import org.countersign.core.file.NewFile;
import org.countersign.core.peer.Peer;
import org.countersign.core.peer.Way;
import org.countersign.core.post.CarriedFile;
import org.countersign.core.post.Tally;
import org.countersign.core.text.Printable;

/** The way of a file that a person carries. It is open beside any other. */
@Service
public final class ByHand {
  private static final int MOST_LINES = 10_000;

  private static final String NEW = "state = 'QUEUED'";

  private final Database database;
  private final Decisions decisions;
  private final Peers peers;
  private final Departures departures;
  private final Arrivals arrivals;
  private final Offers offers;

  @Inject
  ByHand(
      Database database,
      Decisions decisions,
      Peers peers,
      Departures departures,
      Arrivals arrivals,
      Offers offers) {
    this.database = database;
    this.decisions = decisions;
    this.peers = peers;
    this.departures = departures;
    this.arrivals = arrivals;
    this.offers = offers;
  }

  /**
   * All that has no receipt yet, and the receipts, so that the next file makes up for a lost one.
   * WOUF sends no receipts, so what it was handed before goes only {@code again}.
   */
  public CarriedFile export(Caller caller, String teamName, String peerName, boolean again) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Direct(Subject.TEAM));
          Peer peer = peers.require(tx, team.id(), peerName);
          offers.sendWithFile(team, peer);
          List<Departure> fresh =
              departures.next(team, peer, MOST_LINES, FileLimits.FILE_BYTES, NEW);
          List<Departure> all = new ArrayList<>(fresh);
          if (again || peer.dialect() != Dialect.WOUF) {
            addFitting(
                all, departures.next(team, peer, MOST_LINES, FileLimits.FILE_BYTES, "not " + NEW));
          }
          all.sort(Comparator.comparingLong(each -> each.stored().header().seq()));
          Departures.sent(
              team,
              all.stream().map(each -> each.stored().id()).toList(),
              Way.HAND,
              null,
              caller.actor());
          String text = all.stream().map(each -> each.line() + "\n").collect(Collectors.joining());
          if (!all.isEmpty()) {
            team.ledger()
                .append(
                    Refused.CHAIN,
                    "envelopes-exported",
                    caller.actor(),
                    Map.of("to", peer.name(), "envelopes", all.size(), "digest", Sha256.hex(text)));
          }
          return new CarriedFile(
              peer.name(), all.size(), text, !departures.next(team, peer, 1, 0, NEW).isEmpty());
        });
  }

  private static void addFitting(List<Departure> all, List<Departure> earlier) {
    long room = FileLimits.FILE_BYTES - all.stream().mapToLong(ByHand::bytes).sum();
    for (Departure each : earlier) {
      room -= bytes(each);
      if (room < 0 || all.size() == MOST_LINES) {
        return;
      }
      all.add(each);
    }
  }

  private static long bytes(Departure each) {
    return each.line().getBytes(UTF_8).length + 1L;
  }

  /** Each line stands alone. */
  public Tally take(Caller caller, String teamName, NewFile file) {
    record Handed(TeamId team, List<byte[]> lines) {}
    Handed handed =
        database.call(
            caller.organisation(),
            tx -> {
              LockedTeam team = decisions.lock(tx, caller, teamName);
              team.require(caller.actor(), new Act.Hold(TeamRole.LEAD));
              var _ = arrivals.checks(tx, team.id());
              byte[] content = FileParts.take(tx, caller, team.id(), file);
              List<byte[]> lines = lines(content, file.name());
              team.ledger()
                  .append(
                      Refused.CHAIN,
                      "envelopes-imported",
                      caller.actor(),
                      Map.of("envelopes", lines.size(), "digest", Sha256.hex(content)));
              return new Handed(team.id(), lines);
            });
    return Tally.of(arrivals.take(handed.team(), Way.HAND, handed.lines()));
  }

  private static List<byte[]> lines(byte[] content, String name) {
    List<byte[]> lines =
        EnvelopeFile.text(content, Printable.clip(Printable.line(name), 200))
            .lines()
            .filter(line -> !line.isBlank())
            .limit(MOST_LINES + 1)
            .map(line -> line.getBytes(UTF_8))
            .toList();
    if (lines.size() > MOST_LINES) {
      throw Refusal.tooLarge(
          "too-many-envelopes", "The file has more than 10,000 lines.", "Split it.");
    }
    return lines;
  }
}
