package org.countersign.app.dependency;

import jakarta.inject.Inject;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.run.Site;
import org.countersign.app.threat.Threats;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Waived;
import org.countersign.core.dependency.Dependency;
import org.countersign.core.dependency.DependencyReport;
import org.countersign.core.dependency.Inventory;
import org.countersign.core.dependency.Objection;
import org.countersign.core.threat.Advisory;
import org.countersign.core.threat.Ecosystem;
import org.countersign.core.threat.PackageName;
import org.countersign.core.threat.ThreatStanding;
import org.jspecify.annotations.Nullable;

/** The gate's check of the dependencies that a change adds or moves to another version. */
@Service
public final class NewDependencies {
  /**
   * What the gate takes over.
   *
   * @param report none while threat intelligence is off
   * @param failed the first check that is neither met nor waived
   */
  public record Judged(
      @Nullable DependencyReport report,
      List<String> findings,
      List<Waived> waivers,
      @Nullable Check failed) {
    public static final Judged NOT = new Judged(null, List.of(), List.of(), null);
  }

  private record Known(ThreatStanding standing, List<Advisory> advisories) {}

  private final Threats threats;
  private final ReleaseDates dates;
  private final Clock clock;

  @Inject
  NewDependencies(Threats threats, ReleaseDates dates, Clock clock) {
    this.threats = threats;
    this.dates = dates;
    this.clock = clock;
  }

  /**
   * Judges the site's commit against its base.
   *
   * @param excuse spends a waiver on a check, and returns its id
   */
  public Judged judge(Site site, Function<Check, Optional<String>> excuse) {
    UUID organisation = site.lease().team().organisation();
    ThreatStanding standing = threats.standing(organisation, List.of());
    if (standing instanceof ThreatStanding.Off) {
      return Judged.NOT;
    }
    Inventory added = addedAt(site);
    if (added.dependencies().isEmpty()) {
      return new Judged(
          DependencyReport.of(added, new ThreatStanding.Off(), List.of(), null),
          List.of(),
          List.of(),
          null);
    }
    Known known = known(organisation, added.dependencies());
    if (known.standing() instanceof ThreatStanding.Off) {
      return Judged.NOT;
    }
    List<Objection> objections =
        Objection.to(
            added.dependencies(),
            known.standing(),
            known.advisories(),
            dates.of(organisation, added.dependencies()),
            clock.instant());
    List<String> findings = new ArrayList<>();
    List<Waived> waivers = new ArrayList<>();
    Objection unlifted = null;
    for (Objection objection : objections) {
      // No use is spent on a commit that is red anyway.
      Optional<String> waiver =
          unlifted == null ? excuse.apply(objection.check()) : Optional.empty();
      if (waiver.isPresent()) {
        waivers.add(new Waived(objection.check(), waiver.get()));
        objection
            .findings()
            .forEach(finding ->
                findings.add(finding + " " + "The waiver %s allows it.".formatted(waiver.get())));
      } else if (unlifted == null) {
        unlifted = objection;
        findings.addAll(0, objection.findings());
      } else {
        findings.addAll(objection.findings());
      }
    }
    return new Judged(
        DependencyReport.of(added, known.standing(), objections, unlifted),
        findings,
        waivers,
        unlifted == null ? null : unlifted.check());
  }

  /** What the site's commit has, and its base has not. */
  public static Inventory addedAt(Site site) {
    return CommitContents.inventory(site.git(), site.commit())
        .since(CommitContents.inventory(site.git(), site.base()));
  }

  /** What a stale snapshot knows against a version still counts. */
  private Known known(UUID organisation, List<Dependency> added) {
    Set<PackageName> names = added.stream().map(Dependency::name).collect(Collectors.toSet());
    Set<Ecosystem> ecosystems =
        names.stream().map(PackageName::ecosystem).collect(Collectors.toSet());
    while (true) {
      ThreatStanding standing = threats.standing(organisation, ecosystems);
      List<Advisory> advisories;
      try {
        advisories = threats.advisories(organisation, names);
      } catch (Refusal refusal) {
        if (!refusal.code().equals("threat-snapshot-altered")) {
          throw refusal;
        }
        return new Known(
            new ThreatStanding.Unusable(refusal.reason(), "No new dependency can be checked."),
            List.of());
      }
      // The digest on the ledger must be that of the snapshots that answered.
      if (standing.equals(threats.standing(organisation, ecosystems))) {
        return new Known(standing, advisories);
      }
    }
  }
}
