package org.countersign.app.team;

import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Decided;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Deeds;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.OrganisationHalts;
import org.countersign.app.authority.Requests;
import org.countersign.app.issue.WatchRows;
import org.countersign.app.jobs.RunQueue;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.pack.PackLedger;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.permit.Permitted;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.authority.Terms;
import org.countersign.core.request.Changed;
import org.countersign.core.serving.RunnerSettings;
import org.countersign.core.team.Applied;
import org.countersign.core.team.CeilingFile;
import org.countersign.core.team.Destinations;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Widening;
import org.countersign.core.text.Printable;
import org.countersign.core.text.TextFile;
import org.jspecify.annotations.Nullable;

/** Creates and updates teams from team files. What widens a policy needs approval. */
@Service
public final class TeamChanges {
  static final String TEAM_FILE = "team_file";

  private static final String NO_TEAM = "none";
  public static final List<TeamRole> FOUNDER =
      List.of(TeamRole.ADMIN, TeamRole.LEAD, TeamRole.APPROVER);

  private final Database database;
  private final Ledger ledger;
  private final Decisions decisions;
  private final Requests requests;
  private final Permitted permitted;
  private final Secrets secrets;
  private final Warnings warnings;
  private final RunQueue queue;
  private final RunnerSettings runner;

  @Inject
  TeamChanges(
      Database database,
      Ledger ledger,
      Decisions decisions,
      Requests requests,
      Permitted permitted,
      Secrets secrets,
      Warnings warnings,
      RunQueue queue,
      RunnerSettings runner) {
    this.database = database;
    this.ledger = ledger;
    this.decisions = decisions;
    this.requests = requests;
    this.permitted = permitted;
    this.secrets = secrets;
    this.warnings = warnings;
    this.queue = queue;
    this.runner = runner;
  }

  /**
   * Applies a team file.
   *
   * @param directory what relative paths in the file start from
   */
  public Applied apply(
      Caller caller, String text, String fileName, @Nullable Path directory, boolean dryRun) {
    return apply(caller, text, fileName, directory, dryRun, null);
  }

  /**
   * Applies it only in place of one version, so that nobody's change is overwritten unseen.
   *
   * @param replaces the {@link #version} of the file in force, or null for whichever that is
   */
  public Applied apply(
      Caller caller,
      String text,
      String fileName,
      @Nullable Path directory,
      boolean dryRun,
      @Nullable String replaces) {
    return database.call(
        caller.organisation(), applying(caller, text, fileName, directory, dryRun, replaces));
  }

  /** In the caller's transaction, which must have taken {@link Access#lockTeams} first. */
  public Applied apply(Tx tx, Caller caller, String text, boolean dryRun, String replaces) {
    return applying(caller, text, "team file", null, dryRun, replaces).apply(tx);
  }

  private Function<Tx, Applied> applying(
      Caller caller,
      String text,
      String fileName,
      @Nullable Path directory,
      boolean dryRun,
      @Nullable String replaces) {
    TeamSpec policy = TeamFile.parse(text, fileName, directory);
    Repertoires.check(policy, fileName);
    String definition = Printable.storable(TextFile.normalise(text));
    return tx -> {
      Access.lockTeams(tx);
      CeilingFile.requireWithin(text, fileName, OrganisationCeilings.overTeams(tx));
      LockedTeam team =
          Access.find(tx, policy.name()).map(id -> decisions.lock(tx, id)).orElse(null);
      TeamSpec old = null;
      if (team != null) {
        team.require(caller.actor(), new Act.Hold(TeamRole.ADMIN));
        old = team.policy();
      } else {
        Roles.requireAdmin(tx, caller);
      }
      if (replaces != null) {
        requireVersion(replaces, team == null ? null : Access.row(tx, team.id()));
      }
      permitted.admit(
          tx,
          caller,
          Destinations.of(policy, runner.runner()),
          old == null ? List.of() : Destinations.of(old),
          dryRun);
      Set<String> set = team == null ? Set.of() : Secrets.names(tx, team.id());
      boolean changed = old == null || !Json.write(old).equals(Json.write(policy));
      List<String> widens = old == null ? List.of() : Widening.between(old, policy);
      Changed outcome = Changed.AT_ONCE;
      if (!dryRun && team == null) {
        create(tx, caller, definition, policy);
      } else if (!dryRun && team != null) {
        outcome = update(team, caller, definition, policy, !widens.isEmpty());
      }
      return new Applied(
          policy.name(),
          team == null,
          changed,
          dryRun,
          TeamSpec.differences(old, policy),
          Secrets.namedBy(policy).stream().filter(name -> !set.contains(name)).toList(),
          warnings.about(policy),
          widens,
          outcome.applied() ? null : outcome.request());
    };
  }

  /** The SHA-256 of a team file as it is stored, or {@code none} for a team that is not there. */
  public static String version(@Nullable String definition) {
    return definition == null ? NO_TEAM : Sha256.hex(definition);
  }

  private static void requireVersion(String replaces, @Nullable TeamRow row) {
    if (replaces.equals(version(row == null ? null : row.definition()))) {
      return;
    }
    throw row != null && replaces.equals(NO_TEAM)
        ? nameTaken(row.name())
        : Refusal.refused(
            "changed-meanwhile",
            "Somebody has changed the team meanwhile, so nothing was saved.",
            "Look at the difference again.");
  }

  static Refusal nameTaken(String name) {
    return Refusal.refused(
        "name-taken",
        "There already is a team named '%s'.".formatted(name),
        "Choose another name.");
  }

  void onDecision(@Observes Decided decided) {
    if (decided.approved() && decided.request().terms() instanceof Terms.Policy) {
      LockedTeam team = decided.team();
      adopt(team, new Deeds(team.tx(), team.id()).text(decided.request().asked(), TEAM_FILE));
    }
  }

  private void create(Tx tx, Caller caller, String definition, TeamSpec policy) {
    TeamRow row = new TeamRow(definition, policy, decisions.now());
    tx.em().persist(row);
    TeamId id = new TeamId(caller.organisation(), row.id());
    ledger.create(tx, id, caller.actor());
    LockedTeam team = decisions.lock(tx, id);
    team.record(caller.actor(), new Act.Enact(new Terms.Roles(caller.actor(), FOUNDER), null));
    PackLedger.inherit(team);
    team.record(caller.actor(), new Act.Enact(terms(team, policy, true), null));
    OrganisationHalts.inherit(team);
    queue.limit(tx, id, policy.parallelRuns());
    new WatchRows(tx, id).follow(policy, decisions.now());
  }

  private Changed update(
      LockedTeam team, Caller caller, String definition, TeamSpec policy, boolean widens) {
    Terms.Policy terms = terms(team, policy, widens);
    if (widens) {
      return requests.change(team, caller, terms, Map.of(TEAM_FILE, definition));
    }
    if (!terms.policy().equals(terms.replaces())) {
      team.record(caller.actor(), new Act.Enact(terms, null));
    }
    adopt(team, definition);
    return Changed.AT_ONCE;
  }

  private static Terms.Policy terms(LockedTeam team, TeamSpec policy, boolean widens) {
    return new Terms.Policy(
        Frozen.keep(team.tx(), team.id(), policy),
        team.standing().policy(),
        policy.authority(),
        widens);
  }

  private void adopt(LockedTeam team, String definition) {
    TeamSpec policy = team.policy();
    Access.row(team.tx(), team.id()).redefine(definition, policy);
    secrets.rewrap(team.tx(), team.id(), policy);
    queue.limit(team.tx(), team.id(), policy.parallelRuns());
    new WatchRows(team.tx(), team.id()).follow(policy, decisions.now());
  }
}
