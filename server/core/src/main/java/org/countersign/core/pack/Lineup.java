package org.countersign.core.pack;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.countersign.core.Refusal;
import org.countersign.core.brief.BriefClass;
import org.countersign.core.brief.Choices;
import org.countersign.core.flow.Flow;
import org.countersign.core.team.Casting;
import org.countersign.core.team.Casting.Cast;
import org.countersign.core.team.DataClass;
import org.countersign.core.team.Effort;
import org.countersign.core.team.Part;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.Role;
import org.countersign.core.team.Seat;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Tier;
import org.jspecify.annotations.Nullable;

/** Who may do a task's steps. Each answer is one bot, at each provider that may serve it. */
public record Lineup(
    TeamSpec team,
    RepositorySpec repository,
    Pack.Treatment treatment,
    BriefClass briefClass,
    Choices choices,
    @Nullable Role stepRole,
    Flow.Asks asks) {
  private static final Set<BriefClass> ONLY_STRONG =
      Set.of(BriefClass.SECURITY, BriefClass.DECISION, BriefClass.PLAN);

  public Lineup(
      TeamSpec team,
      RepositorySpec repository,
      Pack.Treatment treatment,
      BriefClass briefClass,
      Choices choices) {
    this(team, repository, treatment, briefClass, choices, null, Flow.Asks.NONE);
  }

  /** For one step. What it asks for holds within the floors and the data class. */
  Lineup at(@Nullable Role role, Flow.Asks ofStep) {
    return new Lineup(team, repository, treatment, briefClass, choices, role, ofStep);
  }

  /** {@code strong} once work has failed. */
  public List<Cast> worker(boolean strong) {
    Tier floor =
        ONLY_STRONG.contains(briefClass)
                || treatment.role() == Role.DECIDE
                || treatment.role() == Role.PLANNER
            ? Tier.STRONG
            : Tier.LIGHT;
    Tier chosen = Objects.requireNonNullElse(choices.tier(), treatment.tier());
    if (chosen.compareTo(floor) < 0) {
      throw Refusal.badInput(
          "tier-too-low",
          "Work of the class %s never runs below the tier strong, and the brief asks for %s."
              .formatted(briefClass.word(), chosen.word()),
          "Remove its Tier.");
    }
    return Casting.routes(
            team,
            new Part(
                Objects.requireNonNullElse(stepRole, treatment.role()),
                strong ? Tier.STRONG : stepTier(chosen, stepFloor(floor)),
                stepFloor(floor),
                effortAsked(),
                data(),
                null,
                Set.of()),
            seat(),
            0)
        .stream()
        .map(this::withClassEffort)
        .toList();
  }

  /** The brief's, or that of a team's own class. Either ranks above the bot's. */
  private @Nullable Effort effortAsked() {
    return choices.effort() == null && choices.teamClass() != null
        ? treatment.effort()
        : choices.effort();
  }

  /** The pack's class has the last word, and only for its own tier. */
  private Cast withClassEffort(Cast cast) {
    return cast.effort() == null && cast.tier() == treatment.tier()
        ? new Cast(cast.bot(), cast.tier(), cast.model(), treatment.effort())
        : cast;
  }

  /** Advice counts for nothing, so any tier and any provider of the data class may give it. */
  List<Cast> adviser(int ordinal) {
    return Casting.routes(
        team,
        new Part(
            Objects.requireNonNullElse(stepRole, Role.REVIEW),
            stepTier(Tier.STRONG, Tier.LIGHT),
            Tier.LIGHT,
            null,
            data(),
            null,
            Set.of()),
        seat(),
        ordinal);
  }

  private Tier stepFloor(Tier ofClass) {
    return stepRole == Role.DECIDE || stepRole == Role.PLANNER ? Tier.STRONG : ofClass;
  }

  private Tier stepTier(Tier otherwise, Tier floor) {
    return Collections.max(List.of(Objects.requireNonNullElse(asks.tier(), otherwise), floor));
  }

  private Seat seat() {
    return new Seat(asks.provider(), asks.model());
  }

  /** {@code workedAt} are the providers that have served the work. */
  public List<Cast> reviewer(int ordinal, @Nullable String worker, Set<String> workedAt) {
    return judge(Role.REVIEW, ordinal, worker, workedAt);
  }

  /** On the same terms as a reviewer. Empty if the team has none. */
  public List<Cast> securityBot(Set<String> workedAt) {
    return team.botsWith(Role.SECURITY).isEmpty()
        ? List.of()
        : judge(Role.SECURITY, 0, null, workedAt);
  }

  private List<Cast> judge(Role role, int ordinal, @Nullable String worker, Set<String> workedAt) {
    Set<String> shunned = team.reviewOnOtherProvider() ? workedAt : Set.of();
    return Casting.routes(
        team,
        new Part(role, Tier.STRONG, Tier.STRONG, null, data(), worker, shunned),
        seat(),
        ordinal);
  }

  /** Whether work that failed with this cast has a stronger one to go to. */
  public boolean hasStrongerThan(Cast failed) {
    return failed.tier() != Tier.STRONG && isStrong(worker(true).getFirst(), failed);
  }

  // A bot of no known tier takes the name of whichever is asked for.
  private static boolean isStrong(Cast cast, Cast failed) {
    return cast.tier() == Tier.STRONG
        && !(cast.bot().name().equals(failed.bot().name())
            && Objects.equals(cast.model(), failed.model()));
  }

  public DataClass data() {
    return choices.dataIn(repository);
  }
}
