package org.countersign.app.team;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Deeds;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.permit.Permitted;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.Standing;
import org.countersign.core.authority.Terms;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.team.Applied;
import org.countersign.core.team.Destinations;
import org.countersign.core.team.MergedValue;
import org.countersign.core.team.Misfit;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a form changes into a team file, which {@link TeamChanges} applies like any other. The
 * edits are made to the file in force, so that what others changed meanwhile stays.
 */
@Service
public final class TeamForms {
  private static final String FILE = "team file";

  private record InForce(String text, TeamSpec policy) {
    TeamDocument document() {
      return TeamDocument.of(text, policy);
    }
  }

  private final Database database;
  private final Decisions decisions;
  private final TeamChanges changes;
  private final Permitted permitted;
  private final Warnings warnings;
  private final RunnerSettings runner;

  @Inject
  TeamForms(
      Database database,
      Decisions decisions,
      TeamChanges changes,
      Permitted permitted,
      Warnings warnings,
      RunnerSettings runner) {
    this.warnings = warnings;
    this.permitted = permitted;
    this.database = database;
    this.decisions = decisions;
    this.changes = changes;
    this.runner = runner;
  }

  public TeamDocument open(Caller caller, String team) {
    return inForce(caller, team).document();
  }

  public TeamSpec policy(Caller caller, String team) {
    return inForce(caller, team).policy();
  }

  /** What would stop the team's next task, besides a secret that is not set. */
  public List<String> warnings(Caller caller, String team) {
    return warnings.about(policy(caller, team));
  }

  /** Whether the request is for a change of a policy that is no longer in force. */
  public boolean isOutdated(Caller caller, String team, String request) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId id = Access.team(tx, caller, team);
          Standing standing = decisions.standing(tx, id);
          return Requests.find(tx, id, standing, request).terms() instanceof Terms.Policy terms
              && !Objects.equals(terms.replaces(), standing.policy());
        });
  }

  /** Proposes what an outdated request asked for again, and keeps what was changed since. */
  public Proposal proposeAgain(Caller caller, String team, String request) {
    Replay replay =
        database.call(
            caller.organisation(),
            tx -> {
              TeamId id = Access.team(tx, caller, team);
              Request found = Requests.find(tx, id, decisions.standing(tx, id), request);
              String text = new Deeds(tx, id).text(found.asked(), TeamChanges.TEAM_FILE);
              if (text.isEmpty()
                  || !(found.terms() instanceof Terms.Policy terms)
                  || terms.replaces() == null) {
                throw Refusal.refused(
                    "request-stale", "The request holds no team file.", "Make the change again.");
              }
              TeamSpec wanted = Frozen.read(tx, id, terms.policy(), TeamSpec.class);
              return new Replay(
                  Frozen.read(tx, id, terms.replaces(), TeamSpec.class),
                  wanted,
                  TeamDocument.of(text, wanted));
            });
    InForce now = inForce(caller, team);
    return propose(caller, team, replay.onto(now.policy(), now.document()));
  }

  /**
   * Changes nothing.
   *
   * @throws Misfit if one value is at fault
   */
  public Proposal propose(Caller caller, String team, List<Edit> edits) {
    InForce now = inForce(caller, team);
    TeamDocument current = now.document();
    List<List<String>> overwrites = new ArrayList<>();
    List<Edit> merged = new ArrayList<>();
    for (Edit edit : edits) {
      if (edit instanceof Edit.Put(var path, var seen, var value)) {
        MergedValue both = MergedValue.of(path, seen, current.get(path), value);
        overwrites.addAll(both.clashes());
        merged.add(new Edit.Put(path, seen, both.value()));
      } else {
        merged.add(edit);
      }
    }
    TeamDocument edited = edited(current, merged);
    TeamSpec policy = judged(caller, edited);
    return propose(caller, edited.text(), now, policy, overwrites);
  }

  /** Like {@link #propose}, for a team that is not there yet. */
  public Proposal proposeNew(Caller caller, List<Edit> edits) {
    TeamDocument edited = edited(TeamDocument.empty(), edits);
    String name = edited.get(List.of(TeamDocument.NAME)).asString("");
    if (database.call(
        caller.organisation(),
        tx -> {
          Roles.requireAdmin(tx, caller);
          return Access.find(tx, name).isPresent();
        })) {
      throw new Misfit(List.of(TeamDocument.NAME), TeamChanges.nameTaken(name));
    }
    return propose(caller, edited.text(), null, judged(caller, edited), List.of());
  }

  /** For a whole file, in place of whichever its team has now. */
  public Proposal proposeFile(Caller caller, String text) {
    Applied effect = changes.apply(caller, text, FILE, null, true);
    InForce now = effect.created() ? null : inForce(caller, effect.team());
    return propose(caller, text, now, TeamFile.parse(text, FILE, null), List.of());
  }

  /** Refused with {@code changed-meanwhile} unless the difference is still the one proposed. */
  public Applied save(Caller caller, Proposal proposal) {
    if (!proposal.effect().changed() && !proposal.differences().isEmpty()) {
      database.run(
          caller.organisation(),
          tx -> requireNoneWaiting(tx, Access.team(tx, caller, proposal.after().name())));
    }
    return changes.apply(
        caller, proposal.text(), FILE, null, false, TeamChanges.version(proposal.replaces()));
  }

  /**
   * A change that leaves the policy as it is outdates no request, whose file would then undo it.
   */
  private void requireNoneWaiting(Tx tx, TeamId team) {
    Standing standing = decisions.standing(tx, team);
    for (Request request : standing.requests()) {
      if (request.state(decisions.now()) == Request.State.PENDING
          && request.terms() instanceof Terms.Policy terms
          && Objects.equals(terms.replaces(), standing.policy())) {
        throw Refusal.refused(
            "change-waits",
            "The request %s would undo this change.".formatted(request.id()),
            "Have it decided first.");
      }
    }
  }

  public static TeamDocument edited(TeamDocument document, List<Edit> edits) {
    TeamDocument edited = document;
    for (Edit edit : edits) {
      edited =
          switch (edit) {
            case Edit.Add(var list, var name) -> added(edited, list, name);
            case Edit.PutFirst(var list, var name) -> edited.withFirst(list, name);
            case Edit.Put(var path, _, var value) -> {
              if (path.size() > 2 && TeamDocument.isList(path.getFirst())) {
                requireEntry(edited, path.subList(0, 2));
              }
              yield edited.with(path, value);
            }
          };
    }
    return edited;
  }

  private static TeamDocument added(TeamDocument document, String list, String name) {
    List<String> path = List.of(list, name, TeamDocument.NAME);
    if (!document.get(path).isMissingNode()) {
      throw new Misfit(
          path,
          Refusal.badInput(
              "duplicate-name",
              "The name %s is taken.".formatted(Printable.quoted(name)),
              "Give each its own name."));
    }
    return document.with(path, TeamDocument.text(name));
  }

  private static void requireEntry(TeamDocument document, List<String> entry) {
    if (document.get(entry).isMissingNode()) {
      throw Refusal.refused(
          "changed-meanwhile",
          "Somebody has removed %s meanwhile.".formatted(Printable.quoted(entry.getLast())),
          "Add it again, if it is still needed.");
    }
  }

  private TeamSpec judged(Caller caller, TeamDocument document) {
    TeamSpec policy = document.policy();
    document.requireWithin(database.call(caller.organisation(), OrganisationCeilings::overTeams));
    return policy;
  }

  private Proposal propose(
      Caller caller,
      String text,
      @Nullable InForce now,
      TeamSpec policy,
      List<List<String>> overwrites) {
    String replaces = now == null ? null : now.text();
    try {
      Applied effect = changes.apply(caller, text, FILE, null, true, TeamChanges.version(replaces));
      return new Proposal(
          text, replaces, now == null ? null : now.policy(), policy, effect, overwrites);
    } catch (Refusal refusal) {
      throw switch (refusal.code()) {
        case "name-taken" -> new Misfit(List.of(TeamDocument.NAME), refusal);
        case "not-permitted" ->
            new Misfit(
                Destinations.pathOf(
                    policy, runner.runner(), permitted.of(caller.organisation())::lacks),
                refusal);
        default -> refusal;
      };
    }
  }

  private InForce inForce(Caller caller, String team) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId id = Access.team(tx, caller, team);
          TeamRow row = Access.row(tx, id);
          return new InForce(row.definition(), decisions.policy(tx, id));
        });
  }
}
