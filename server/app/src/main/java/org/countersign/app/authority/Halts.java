package org.countersign.app.authority;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.backup.Gaps;
import org.countersign.app.chat.Endings;
import org.countersign.app.check.CheckJobs;
import org.countersign.app.jobs.Lease;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Roles;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.HaltedTasks;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.HaltView;
import org.jspecify.annotations.Nullable;

/** Raises and retracts halts. What they cover is stopped in the same transaction. */
@Service
public final class Halts {
  private final Database database;
  private final Decisions decisions;
  private final HaltedTasks tasks;
  private final CheckJobs checks;
  private final Endings turns;

  @Inject
  Halts(
      Database database, Decisions decisions, HaltedTasks tasks, CheckJobs checks, Endings turns) {
    this.database = database;
    this.decisions = decisions;
    this.tasks = tasks;
    this.checks = checks;
    this.turns = turns;
  }

  /** The open ones, or all. Newest first. */
  public List<HaltView> list(Caller caller, String teamName, boolean all) {
    return page(caller, teamName, all, "", Integer.MAX_VALUE).halts();
  }

  public HaltList page(Caller caller, String teamName, boolean all, String after, int limit) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          Standing standing = decisions.standing(tx, team);
          List<Halt> open = standing.openHalts();
          Slice<Halt> page =
              Slice.of(
                  standing.halts().reversed(),
                  Halt::id,
                  halt -> all || open.contains(halt),
                  after,
                  limit);
          return new HaltList(
              page.items().stream()
                  .map(halt -> view(tx, team, halt, HaltedTasks.Swept.NOTHING, List.of()))
                  .toList(),
              page.next());
        });
  }

  public HaltView raise(
      Caller caller, String teamName, Halt.Scope scope, @Nullable String target, String reason) {
    // A lock that is taken in the second pass can deadlock, and a halt must not be lost to that.
    return database.insist(
        caller.organisation(),
        tx -> raise(tx, Access.team(tx, caller, teamName), caller.actor(), scope, target, reason));
  }

  /** The actor may also be a bot, or the server. The transaction must hold no team's lock yet. */
  public HaltView raise(
      Tx tx, TeamId team, String actor, Halt.Scope scope, @Nullable String target, String reason) {
    Map<String, String> texts = Requests.reason(reason);
    String id = Ids.fresh("H");
    Reached reached = lock(tx, team, scope == Halt.Scope.ORGANISATION);
    LockedTeam own = decisions.lock(tx, team);
    Act.RaiseHalt raise = new Act.RaiseHalt(id, scope, HaltTargets.resolve(own, scope, target));
    // In the other teams' ledgers it rests on the place that they have in this one.
    own.require(actor, new Act.RaiseHalt(id, Halt.Scope.TEAM, null));
    for (LockedTeam each : scope == Halt.Scope.ORGANISATION ? reached.teams() : List.of(own)) {
      each.record(actor, raise, texts);
    }
    reached.unreached().forEach(each -> Lease.cutAll(tx, each));
    return sweep(own, reached, id);
  }

  /** Takes the locks in the order that a halt of the team needs, for one that may follow. */
  public LockedTeam lockToRaise(Tx tx, TeamId team) {
    lock(tx, team, false);
    return decisions.lock(tx, team);
  }

  /** With {@code resume}, the tasks that it had stopped go on, unless another halt covers them. */
  public HaltView retract(
      Caller caller, String teamName, String typedId, String reason, boolean resume) {
    Map<String, String> texts = Requests.reason(reason);
    String id = Ids.asTyped(typedId);
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          boolean everywhere =
              decisions
                  .standing(tx, team)
                  .halt(id)
                  .filter(halt -> halt.scope() == Halt.Scope.ORGANISATION)
                  .isPresent();
          Reached reached = lock(tx, team, everywhere);
          LockedTeam own = decisions.lock(tx, team);
          Act.RetractHalt retract =
              new Act.RetractHalt(id, Roles.has(tx, caller, OrganisationRole.ADMIN));
          own.record(caller.actor(), retract, texts);
          Gaps.requireCleared(tx, id);
          for (LockedTeam each : reached.teams()) {
            if (everywhere && each.standing().halt(id).filter(Halt::isOpen).isPresent()) {
              each.record(caller.actor(), retract, texts);
            }
          }
          HaltView view = sweep(own, reached, id);
          if (resume) {
            tasks.resume(own, caller, view.tasks());
          }
          return view;
        });
  }

  private record Reached(List<LockedTeam> teams, List<TeamId> unreached) {}

  /** A team's halt also stops the tasks that other teams have in its repositories. */
  private Reached lock(Tx tx, TeamId team, boolean wholeOrganisation) {
    if (wholeOrganisation) {
      Access.lockTeams(tx);
    }
    Map<TeamId, Optional<LockedTeam>> locked = new LinkedHashMap<>();
    // Twice, for a grant that is approved while the locks are being taken.
    for (int pass = 0; pass < 2; pass++) {
      for (TeamId each :
          Decisions.inOrder(wholeOrganisation ? Access.all(tx) : withHolders(tx, team))) {
        locked.computeIfAbsent(
            each,
            _ ->
                readable(() -> {
                  LockedTeam one = decisions.lock(tx, each);
                  one.standing();
                  return one;
                }));
      }
    }
    return new Reached(
        locked.values().stream().flatMap(Optional::stream).toList(),
        locked.entrySet().stream()
            .filter(each -> each.getValue().isEmpty())
            .map(Map.Entry::getKey)
            .toList());
  }

  private List<TeamId> withHolders(Tx tx, TeamId owner) {
    List<TeamId> teams = new ArrayList<>(List.of(owner));
    for (Request request : decisions.standing(tx, owner).requests()) {
      if (request.terms() instanceof Terms.Grant grant && request.approval().isPresent()) {
        teams.add(new TeamId(tx.organisation(), grant.holder()));
      }
    }
    return teams;
  }

  /** One team's broken ledger, which stops that team anyway, must not keep a halt from the rest. */
  static <T> Optional<T> readable(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (Refusal broken) {
      return Optional.empty();
    }
  }

  private HaltView sweep(LockedTeam own, Reached reached, String id) {
    Halt halt = own.standing().halt(id).orElseThrow();
    HaltedTasks.Swept swept = HaltedTasks.Swept.NOTHING;
    for (LockedTeam team : reached.teams()) {
      HaltedTasks.Swept here = tasks.sweep(team, id);
      checks.stopHalted(team);
      turns.stopHalted(team);
      swept = team.id().equals(own.id()) ? here : swept;
    }
    return view(
        own.tx(),
        own.id(),
        halt,
        swept,
        reached.unreached().stream().map(team -> Access.row(own.tx(), team).name()).toList());
  }

  private static HaltView view(
      Tx tx, TeamId team, Halt halt, HaltedTasks.Swept swept, List<String> unreached) {
    Deeds deeds = new Deeds(tx, team);
    return new HaltView(
        halt.id(),
        Access.row(tx, team).name(),
        halt.scope(),
        halt.target(),
        halt.isOpen(),
        deeds.of(halt.raised(), "reason"),
        halt.retracted() == null ? null : deeds.of(halt.retracted(), "reason"),
        swept.changed(),
        swept.tooLate(),
        unreached);
  }
}
