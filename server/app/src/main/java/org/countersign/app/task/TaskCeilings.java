package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.brief.Brief;
import org.countersign.core.brief.Briefs;
import org.countersign.core.brief.ClassRules;
import org.countersign.core.sandbox.Ceiling;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.sandbox.Excess;
import org.countersign.core.sandbox.NamedService;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/** The ceilings over a task's runs. */
@Service
final class TaskCeilings {
  private final OrganisationCeilings organisation;
  private final Decisions decisions;

  @Inject
  TaskCeilings(OrganisationCeilings organisation, Decisions decisions) {
    this.organisation = organisation;
    this.decisions = decisions;
  }

  /** A task keeps its policy, but a ceiling that was lowered since holds as well. */
  Ceilings over(Tx tx, Task task, TeamSpec policy) {
    return above(tx, task.team(), task.reach().orElse(null))
        .and(Ceilings.Owner.TEAM, policy.ceiling())
        .and(
            Ceilings.Owner.TASK,
            Briefs.parse(task.row().brief(), "the brief", ClassRules.ANY_TEAM).ceiling());
  }

  /** Refuses a brief that asks for more than is allowed above it. */
  void requireAdmit(Tx tx, TeamId team, @Nullable Reach reach, TeamSpec policy, Brief brief) {
    Ceilings above = above(tx, team, reach);
    Ceiling own = Objects.requireNonNullElse(brief.ceiling(), Ceiling.NONE);
    List<NamedService> known =
        policy.bots().stream().flatMap(bot -> bot.sandboxOrDefault().services().stream()).toList();
    for (String name : Objects.requireNonNullElse(own.services(), List.<String>of())) {
      if (!Ceiling.isAddress(name)
          && known.stream().noneMatch(service -> service.name().equalsIgnoreCase(name))) {
        throw Refusal.badInput(
            "unknown-service",
            "The brief's Sandbox ceiling names the service %s, which no bot of the team has."
                .formatted(name),
            "A ceiling only narrows. See `countersign sandbox show` for what the bots have.");
      }
    }

    Excess.ofCeiling(own, above, known)
        .ifPresent(excess -> {
          throw excess.refusal("The brief");
        });
  }

  private Ceilings above(Tx tx, TeamId team, @Nullable Reach reach) {
    Ceilings ceilings = organisation.over(tx, team);
    if (reach == null) {
      return ceilings;
    }
    TeamSpec owner = decisions.policy(tx, reach.owner());
    List<NamedService> services =
        Stream.concat(
                owner.bots().stream().flatMap(bot -> bot.sandboxOrDefault().services().stream()),
                owner.repositories().stream().flatMap(repository -> repository.services().stream()))
            .toList();
    return ceilings.and(
        Ceilings.Owner.GRANTING_TEAM,
        Objects.requireNonNullElse(owner.ceiling(), Ceiling.NONE).withAddressesOf(services));
  }
}
