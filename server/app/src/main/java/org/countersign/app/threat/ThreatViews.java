package org.countersign.app.threat;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.ThreatSettings;
import org.countersign.core.threat.ThreatStanding;
import org.countersign.core.threat.ThreatView;

/** Shows threat intelligence to anybody in the organisation, since it can stop anybody's task. */
@Service
public final class ThreatViews {
  private static final Duration LATELY = Duration.ofDays(30);

  private final Database database;
  private final Threats threats;
  private final Clock clock;

  @Inject
  ThreatViews(Database database, Threats threats, Clock clock) {
    this.database = database;
    this.threats = threats;
    this.clock = clock;
  }

  public ThreatView of(Caller caller) {
    return of(caller.organisation());
  }

  /** For the doctor, which has made sure of its caller. */
  public ThreatView of(UUID organisation) {
    return database.call(
        organisation,
        tx -> {
          StoredSettings stored = StoredSettings.read(tx).orElse(StoredSettings.NONE);
          return new ThreatView(
              stored.settings(),
              threats.standing(tx, List.of(Ecosystem.values()))
                      instanceof ThreatStanding.Unusable unusable
                  ? unusable.why() + " " + unusable.affected()
                  : null,
              turnedOff(tx, stored).orElse(null),
              stored.settings().mode() == ThreatSettings.Mode.OFF
                  ? List.of()
                  : lines(tx, stored.settings()));
        });
  }

  /** For the overview, where a relaxation is to be seen without looking for it. */
  public Optional<ThreatView.TurnedOff> latelyTurnedOff(Caller caller) {
    return database
        .call(
            caller.organisation(),
            tx -> StoredSettings.read(tx).flatMap(stored -> turnedOff(tx, stored)))
        .filter(off -> off.at().isAfter(clock.instant().minus(LATELY)));
  }

  private static Optional<ThreatView.TurnedOff> turnedOff(Tx tx, StoredSettings stored) {
    return Optional.ofNullable(stored.offBy())
        .map(person ->
            new ThreatView.TurnedOff(
                People.find(tx, person).name(), Objects.requireNonNull(stored.offAt())));
  }

  private List<ThreatView.FeedLine> lines(Tx tx, ThreatSettings settings) {
    Instant now = clock.instant();
    // Before the snapshots, so that a fetch never shows as over without its result.
    Map<Feed, Turns.Turn> turns = new Turns(tx).all(now);
    StoredSnapshots stored = StoredSnapshots.toRead(tx);
    return settings.feeds().stream()
        .map(feed -> {
          Turns.Turn turn = turns.getOrDefault(feed, Turns.Turn.NONE);
          return new ThreatView.FeedLine(
              feed,
              stored.stateOf(feed, now),
              stored.of(feed).orElse(null),
              stored
                  .of(feed)
                  .map(snapshot -> Math.max(0, Duration.between(snapshot.time(), now).toHours()))
                  .orElse(0L),
              turn.due() != null && !turn.due().isAfter(now),
              turn.fetched(),
              turn.due(),
              turn.failure());
        })
        .toList();
  }
}
