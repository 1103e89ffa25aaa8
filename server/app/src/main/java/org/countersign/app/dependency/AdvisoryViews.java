package org.countersign.app.dependency;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.team.Access;
import org.countersign.app.threat.Threats;
import org.countersign.core.dependency.AdvisoryList;
import org.countersign.core.dependency.AdvisoryList.InventoryLine;
import org.countersign.core.dependency.Dependency;
import org.countersign.core.threat.PackageName;
import org.countersign.core.threat.ThreatStanding;

/** Which of a person's repositories the advisories touch. */
@Service
public final class AdvisoryViews {
  private final Database database;
  private final Threats threats;
  private final Clock clock;

  @Inject
  AdvisoryViews(Database database, Threats threats, Clock clock) {
    this.database = database;
    this.threats = threats;
    this.clock = clock;
  }

  /**
   * By the inventories as they were last read.
   *
   * @param team one of the caller's, or nothing for all of them
   */
  public AdvisoryList list(Caller caller, String team, String search) {
    UUID organisation = caller.organisation();
    Instant now = clock.instant();
    Map<InventoryLine, List<Dependency>> inventories = new LinkedHashMap<>();
    database.run(
        organisation,
        tx ->
            InventoryRow.of(
                    tx,
                    team.isEmpty()
                        ? Access.readable(tx, caller)
                        : List.of(Access.team(tx, caller, team)))
                .forEach(row -> inventories.put(row.line(tx, now), row.dependencies(tx))));
    Set<PackageName> names =
        inventories.values().stream()
            .flatMap(List::stream)
            .map(Dependency::name)
            .collect(Collectors.toSet());
    ThreatStanding standing =
        threats.standing(
            organisation, names.stream().map(PackageName::ecosystem).collect(Collectors.toSet()));
    if (standing instanceof ThreatStanding.Off) {
      return AdvisoryList.OFF;
    }
    String problem = standing instanceof ThreatStanding.Unusable unusable ? unusable.why() : null;
    return AdvisoryList.of(
        inventories, threats.advisories(organisation, names), search, problem, now);
  }

  /** Cheap, and different whenever a repository has been read. */
  public List<InventoryLine> repositories(Caller caller) {
    return database.call(
        caller.organisation(),
        tx ->
            InventoryRow.of(tx, Access.readable(tx, caller)).stream()
                .map(row -> row.line(tx, clock.instant()))
                .toList());
  }
}
