package org.countersign.app.authority;

import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Frozen;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;
import org.countersign.core.authority.Standing;
import org.countersign.core.ledger.Chains;
import org.countersign.core.team.TeamSpec;

/** The way to the {@link Authority}: a team's standing, as its signed entries have it. */
@Service
public final class Decisions {
  /** Readers may still be at an earlier tip, and a transaction may roll back to one. */
  private static final int TIPS_A_TEAM = 3;

  private record Known(String tip, Standing standing) {}

  private final Map<TeamId, List<Known>> known = new ConcurrentHashMap<>();
  private final Map<TeamId, Refusal> withheld = new ConcurrentHashMap<>();
  private final Ledger ledger;
  private final Clock clock;

  @Inject
  Decisions(Ledger ledger, Clock clock) {
    this.ledger = ledger;
    this.clock = clock;
  }

  /** Takes the team's lock, under which every decision is made, until the transaction ends. */
  public LockedTeam lock(Tx tx, TeamId team) {
    Refusal refusal = withheld.get(team);
    if (refusal != null) {
      throw refusal;
    }
    return new LockedTeam(tx, team, ledger.lock(tx, team), this);
  }

  /** Refuses the team's lock, and so each of its acts, for as long as this server runs. */
  public void withhold(TeamId team, Refusal refusal) {
    withheld.put(team, refusal);
  }

  /** A team that the caller may see. */
  public LockedTeam lock(Tx tx, Caller caller, String team) {
    return lock(tx, Access.team(tx, caller, team));
  }

  /** Several locks are always taken in one order, so that no two holders wait for each other. */
  public List<LockedTeam> lockAll(Tx tx, Collection<TeamId> teams) {
    return inOrder(teams).stream().map(team -> lock(tx, team)).toList();
  }

  static List<TeamId> inOrder(Collection<TeamId> teams) {
    return teams.stream().distinct().sorted(Comparator.comparing(TeamId::team)).toList();
  }

  /** Needs no lock, and may be outdated without one. */
  public Standing standing(Tx tx, TeamId team) {
    String tip = ledger.tip(tx, team, Chains.AUTHORITY);
    for (Known each : known.getOrDefault(team, List.of())) {
      if (each.tip().equals(tip)) {
        return each.standing();
      }
    }
    Standing standing =
        Standing.EMPTY.after(
            ledger.chain(tx, team, Chains.AUTHORITY).stream()
                .map(Decisions::withoutTexts)
                .toList());
    if (tip.equals(ledger.tip(tx, team, Chains.AUTHORITY))) {
      remember(team, tip, standing);
    }
    return standing;
  }

  /** The policy that the ledger names. The team's row only has a copy. */
  public TeamSpec policy(Tx tx, TeamId team) {
    return Frozen.read(
        tx, team, Objects.requireNonNull(standing(tx, team).policy()), TeamSpec.class);
  }

  /** Empty means leave. */
  public Optional<Refusal> decide(Standing standing, String actor, Act act) {
    return Authority.decide(standing, actor, act, now());
  }

  /** Returns only with leave. */
  public void require(Standing standing, String actor, Act act) {
    Optional<Refusal> refusal = decide(standing, actor, act);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  public Instant now() {
    return clock.instant();
  }

  void remember(TeamId team, String tip, Standing standing) {
    known.merge(
        team,
        List.of(new Known(tip, standing)),
        (old, latest) -> Stream.concat(latest.stream(), old.stream()).limit(TIPS_A_TEAM).toList());
  }

  /** A text that has been erased must not live on in memory. */
  static RecordedEntry withoutTexts(RecordedEntry entry) {
    return new RecordedEntry(
        entry.index(), entry.kind(), entry.actor(), entry.time(), entry.data(), Map.of());
  }
}
