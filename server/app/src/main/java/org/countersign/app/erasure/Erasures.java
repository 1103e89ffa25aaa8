package org.countersign.app.erasure;

import jakarta.inject.Inject;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.browse.Erasure;
import org.jspecify.annotations.Nullable;

/** Spends a clearance, erases, and records that, all in one transaction. */
@Service
public final class Erasures {
  private static final String KIND = "erased";

  /** Either the use that has leave, or the refusal, perhaps with a clearance that waits. */
  private record Leave(Act.@Nullable UseClearance use, @Nullable Refusal refusal) {}

  private final Database database;
  private final Decisions decisions;
  private final Plans plans;

  @Inject
  Erasures(Database database, Decisions decisions, Plans plans) {
    this.database = database;
    this.decisions = decisions;
    this.plans = plans;
  }

  /** Changes nothing. */
  public Erasure preview(Caller caller, String teamName, String target) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          Plan plan = plans.of(team, caller, target);
          return view(team, plan, leave(team, caller, plan), null);
        });
  }

  public Erasure erase(Caller caller, String teamName, String target) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Hold(TeamRole.ADMIN));
          Plan plan = plans.of(team, caller, target);
          Leave leave = leave(team, caller, plan);
          if (leave.refusal() != null) {
            throw leave.refusal();
          }
          Act.UseClearance use = Objects.requireNonNull(leave.use());
          team.record(caller.actor(), use);
          team.ledger().eraseTexts(plan.entries());
          plan.elsewhere().run();
          RecordedEntry entry =
              team.ledger()
                  .append(
                      plan.chain(),
                      KIND,
                      caller.actor(),
                      Map.of("target", use.target(), "digest", use.digest(), "clearance", use.id()),
                      Map.of());
          return view(team, plan, leave, entry.index());
        });
  }

  private Leave leave(LockedTeam team, Caller caller, Plan plan) {
    Standing standing = team.standing();
    Function<Act, Optional<Refusal>> decide =
        act -> decisions.decide(standing, caller.actor(), act);
    Optional<Refusal> barred =
        decide
            .apply(new Act.Proceed(plan.subject()))
            .or(() -> decide.apply(new Act.Hold(TeamRole.ADMIN)));
    if (barred.isPresent()) {
      return new Leave(null, barred.get());
    }
    String digest = plan.digest(standing.origin());
    Act.UseClearance use =
        Clearances.best(
                standing,
                act -> decide.apply(act).isEmpty(),
                Effect.ERASE,
                plan.target(),
                digest,
                plan.subject())
            .orElse(null);
    Refusal refusal = use == null ? null : decide.apply(use).orElse(null);
    if (use != null && (refusal == null || waits(standing.request(use.id()).orElseThrow()))) {
      return new Leave(use, refusal);
    }
    return new Leave(
        null,
        Refusal.refused(
            Erasure.CLEARANCE_NEEDED,
            "Erasing %s cannot be undone, and needs a clearance.%s"
                .formatted(plan.target(), refusal == null ? "" : " " + refusal.reason()),
            "Request one with `countersign clearance request --team %s --act erase --target %s --digest %s --reason TEXT`, have it approved, and erase again."
                .formatted(Access.row(team.tx(), team.id()).name(), plan.target(), digest)));
  }

  private boolean waits(Request clearance) {
    Request.State state = clearance.state(decisions.now());
    return state == Request.State.PENDING || state == Request.State.CONDITIONAL;
  }

  private static Erasure view(LockedTeam team, Plan plan, Leave leave, @Nullable Long entry) {
    Refusal refusal = leave.refusal();
    return new Erasure(
        plan.target(),
        plan.digest(team.standing().origin()),
        plan.goes(),
        plan.stays(),
        leave.use() == null ? null : leave.use().id(),
        refusal == null
            ? null
            : new Erasure.Problem(refusal.code(), refusal.reason(), refusal.remedy()),
        entry);
  }
}
