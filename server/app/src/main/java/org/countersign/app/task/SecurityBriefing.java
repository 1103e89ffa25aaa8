package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.countersign.app.Service;
import org.countersign.app.dependency.NewDependencies;
import org.countersign.app.run.Attempt;
import org.countersign.app.run.Site;
import org.countersign.app.threat.Threats;
import org.countersign.core.dependency.Dependency;
import org.countersign.core.pack.Prompt;
import org.countersign.core.security.Occasion;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.threat.PackageName;
import org.countersign.core.threat.ThreatStanding;
import org.jspecify.annotations.Nullable;

/** What a security bot is told besides the brief: why it is called, and of known threats. */
@Service
final class SecurityBriefing {
  private static final int LONGEST_EXTRACT = 16_000;

  /** {@code threats} is the digest of the snapshot, if there is a fresh one. */
  record Told(Attempt attempt, @Nullable String threats) {}

  private final Threats threats;

  @Inject
  SecurityBriefing(Threats threats) {
    this.threats = threats;
  }

  /** No finding of another bot or of the gate is passed on, so that it judges for itself. */
  Told of(Task task, Site site, Cast cast) {
    UUID organisation = task.team().organisation();
    List<Occasion> occasions = Objects.requireNonNull(task.row().progress().security()).calledFor();
    ThreatStanding standing = threats.standing(organisation);
    List<PackageName> packages =
        occasions.contains(Occasion.DEPENDENCIES) && !(standing instanceof ThreatStanding.Off)
            ? NewDependencies.addedAt(site).dependencies().stream()
                .map(Dependency::name)
                .distinct()
                .toList()
            : List.of();
    String reasons = occasions.stream().map(Occasion::reason).collect(Collectors.joining(" "));
    Attempt plain = Briefing.of(task, site, cast, List.of());
    Prompt prompt =
        plain
            .prompt()
            .noting(List.of("A security verdict is called for. " + reasons))
            .withThreats(threats.extract(organisation, packages, LONGEST_EXTRACT));
    return new Told(
        new Attempt(cast, plain.pack(), prompt, plain.asks()),
        standing instanceof ThreatStanding.Fresh fresh ? fresh.digest() : null);
  }
}
