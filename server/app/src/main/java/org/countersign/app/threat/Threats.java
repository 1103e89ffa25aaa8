package org.countersign.app.threat;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.permit.Permitted;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Sha256;
import org.countersign.core.threat.Advisories;
import org.countersign.core.threat.Advisory;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.Extract;
import org.countersign.core.threat.Feed;
import org.countersign.core.threat.Fetcher;
import org.countersign.core.threat.PackageName;
import org.countersign.core.threat.Row;
import org.countersign.core.threat.Snapshot;
import org.countersign.core.threat.ThreatSettings;
import org.countersign.core.threat.ThreatStanding;
import org.countersign.gateway.Uplink;

/** What an organisation's threat snapshots say, for the checks that rest on them. */
@Service
public final class Threats {
  private final Database database;
  private final Permitted permitted;
  private final Uplink uplink;
  private final Clock clock;

  @Inject
  Threats(Database database, Permitted permitted, Uplink uplink, Clock clock) {
    this.database = database;
    this.permitted = permitted;
    this.uplink = uplink;
    this.clock = clock;
  }

  /** Settings that were changed in the database read as off, and make the standing unusable. */
  public ThreatSettings settings(UUID organisation) {
    return database.call(organisation, StoredSettings::inForce);
  }

  public ThreatStanding standing(UUID organisation) {
    return standing(organisation, List.of(Ecosystem.values()));
  }

  /** For a check of these ecosystems, which another's stale snapshot does not stop. */
  public ThreatStanding standing(UUID organisation, Collection<Ecosystem> ecosystems) {
    return database.call(organisation, tx -> standing(tx, ecosystems));
  }

  ThreatStanding standing(Tx tx, Collection<Ecosystem> ecosystems) {
    ThreatSettings settings = StoredSettings.read(tx).map(StoredSettings::settings).orElse(null);
    if (settings == null) {
      return new ThreatStanding.Unusable(
          "The settings of threat intelligence were changed in the database.",
          "No new dependency can be checked.");
    }
    if (settings.mode() == ThreatSettings.Mode.OFF) {
      return new ThreatStanding.Off();
    }
    StoredSnapshots stored = StoredSnapshots.toRead(tx);
    Instant now = clock.instant();
    List<Feed> needed =
        Stream.concat(Stream.of(Feed.KEV), ecosystems.stream().map(Feed::of))
            .distinct()
            .sorted()
            .toList();
    List<Feed> unusable =
        needed.stream().filter(feed -> stored.stateOf(feed, now) != Snapshot.State.FRESH).toList();
    if (!unusable.isEmpty()) {
      return new ThreatStanding.Unusable(
          unusable.stream()
              .collect(
                  Collectors.groupingBy(
                      feed -> stored.stateOf(feed, now), TreeMap::new, Collectors.toList()))
              .entrySet()
              .stream()
              .map(group -> group.getKey().sentence(group.getValue()))
              .collect(Collectors.joining(" ")),
          Feed.affected(unusable));
    }
    List<Snapshot> snapshots = needed.stream().map(feed -> stored.of(feed).orElseThrow()).toList();
    return new ThreatStanding.Fresh(
        Sha256.hex(
            snapshots.stream()
                .map(one -> one.feed().word() + " " + one.digest() + " " + one.time() + "\n")
                .collect(Collectors.joining())),
        snapshots.stream().map(Snapshot::time).min(Comparator.naturalOrder()).orElseThrow());
  }

  /**
   * The advisories of any version of these packages, the worst first. An essential snapshot answers
   * however old it is, so a check asks for the standing first.
   *
   * @throws Refusal with the code {@code threat-snapshot-altered} if its rows were changed in the
   *     database
   */
  public List<Advisory> advisories(UUID organisation, Collection<PackageName> packages) {
    return database.call(organisation, tx -> Advisories.of(packages, rows(tx)));
  }

  /** Text for a bot, of at most so many characters. It is data, and must be framed as such. */
  public String extract(UUID organisation, Collection<PackageName> packages, int most) {
    return database.call(
        organisation,
        tx -> {
          ThreatStanding standing = standing(tx, List.of(Ecosystem.values()));
          Advisories.Rows rows =
              standing instanceof ThreatStanding.Fresh ? rows(tx) : (_, _) -> List.of();
          return Extract.of(
              standing,
              Advisories.of(packages, rows),
              rows.of(Feed.OWASP_LLM, Set.of(Row.LIST)),
              rows.of(Feed.KEV, Set.of(Row.LIST)),
              most);
        });
  }

  /**
   * For these addresses alone, under the organisation's permits. Nothing is to be fetched while it
   * is off.
   */
  public Fetcher fetcher(UUID organisation, Collection<String> addresses) {
    return new Fetcher(new UplinkTransport(uplink, clock), addresses, permitted.of(organisation));
  }

  private Advisories.Rows rows(Tx tx) {
    ThreatSettings settings = StoredSettings.inForce(tx);
    if (settings.mode() == ThreatSettings.Mode.OFF) {
      return (_, _) -> List.of();
    }
    StoredSnapshots stored = StoredSnapshots.toRead(tx);
    return (feed, keys) ->
        feed.isEssential()
                || (settings.feeds().contains(feed)
                    && stored.stateOf(feed, clock.instant()) == Snapshot.State.FRESH)
            ? stored.find(feed, keys)
            : List.of();
  }
}
