package org.countersign.app.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.authority.Rosters;
import org.countersign.app.file.MovedFiles;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.keys.TeamKeys;
import org.countersign.app.lead.Drafts;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.memory.Pages;
import org.countersign.app.pack.PackLedger;
import org.countersign.app.pack.TeamPacks;
import org.countersign.app.peer.Pairings;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.post.Outbox;
import org.countersign.app.records.Reads;
import org.countersign.app.sandbox.OrganisationCeilings;
import org.countersign.app.scan.TextScans;
import org.countersign.app.schedule.Schedules;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.Repertoires;
import org.countersign.app.team.TeamChanges;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Subject;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.imports.Destination;
import org.countersign.core.imports.EarlierLedger;
import org.countersign.core.imports.ImportOptions;
import org.countersign.core.imports.ImportOrder;
import org.countersign.core.imports.ImportReport;
import org.countersign.core.imports.ImportView;
import org.countersign.core.imports.Piece;
import org.countersign.core.imports.Plan;
import org.countersign.core.imports.TeamExport;
import org.countersign.core.imports.Tool;
import org.countersign.core.records.Read.What;
import org.countersign.core.schedule.ScheduleView;
import org.countersign.core.team.Applied;
import org.countersign.core.team.TeamDocument;
import org.jspecify.annotations.Nullable;

/** Imports another tool's files into a team, in one transaction and through its usual approvals. */
@Service
public final class TeamImports {
  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final TeamKeys keys;
  private final TextScans scans;
  private final TeamChanges changes;
  private final Drafts drafts;
  private final Pages pages;
  private final Schedules schedules;
  private final Halts halts;
  private final Pairings pairings;
  private final Rosters rosters;
  private final GoalSteering goals;
  private final MovedFiles files;
  private final EarlierLedgers earlier;
  private final TeamPacks packs;

  @Inject
  TeamImports(
      Database database,
      Decisions decisions,
      Ledger ledger,
      TeamKeys keys,
      TextScans scans,
      TeamChanges changes,
      Drafts drafts,
      Pages pages,
      Schedules schedules,
      Halts halts,
      Pairings pairings,
      Rosters rosters,
      GoalSteering goals,
      MovedFiles files,
      EarlierLedgers earlier,
      TeamPacks packs) {
    this.packs = packs;
    this.earlier = earlier;
    this.files = files;
    this.goals = goals;
    this.rosters = rosters;
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.keys = keys;
    this.scans = scans;
    this.changes = changes;
    this.drafts = drafts;
    this.pages = pages;
    this.schedules = schedules;
    this.halts = halts;
    this.pairings = pairings;
  }

  public ImportView.Lines list(Caller caller, String teamName) {
    return database.call(
        caller.organisation(),
        tx ->
            new ImportView.Lines(
                new ImportEntries(ledger, tx, Access.team(tx, caller, teamName))
                    .lines()
                    .reversed()));
  }

  public ImportView get(Caller caller, String teamName, String id) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          ImportView view = new ImportEntries(ledger, tx, team).view(id);
          Reads.note(tx, caller, What.LEDGER, team, view.made().id());
          return view;
        });
  }

  /** Copies what is large, for a piece that has any. */
  interface Copier {
    void copy(Tx tx, TeamId team, Piece piece);
  }

  /**
   * One transaction's worth. With {@code mayMake}, a team that is not there is made, if it allows
   * all that is {@code needed}.
   */
  record Work(
      Function<Destination, Plan> planner,
      Copier copier,
      Marks marks,
      Set<Act> needed,
      boolean mayMake,
      boolean dryRun) {}

  /** With problems it only reports, as a dry run does. An export goes to {@link ExportImports}. */
  public ImportReport run(Caller caller, String teamName, ImportOrder order) {
    ImportOptions options = Objects.requireNonNullElse(order.options(), ImportOptions.NONE);
    return run(
        caller,
        teamName,
        new Work(
            into -> Plan.of(order.tool(), order.sources(), options, into),
            (_, _, _) -> {},
            new Marks(),
            Set.of(),
            false,
            Boolean.TRUE.equals(order.dryRun())));
  }

  /** Before an export is read, which may take long. */
  void requireMayImport(Caller caller, String teamName) {
    database.run(
        caller.organisation(),
        tx -> {
          if (Access.find(tx, teamName).isEmpty()) {
            Roles.requireAdmin(tx, caller);
          } else {
            decisions
                .lock(tx, caller, teamName)
                .require(caller.actor(), new Act.Hold(TeamRole.ADMIN));
          }
        });
  }

  ImportReport run(Caller caller, String teamName, Work work) {
    // Read without a lock, which a large import would hold for long against a halt.
    Seen seen =
        database.call(
            caller.organisation(),
            tx ->
                work.mayMake() && Access.find(tx, teamName).isEmpty()
                    ? unmade(tx, caller, teamName)
                    : look(tx, caller, teamName, work.marks()));
    Plan plan = work.planner().apply(seen.destination());
    boolean dryRun = work.dryRun();
    boolean isNew = seen.destination().isNew();
    if (!plan.problems().isEmpty() || (isNew && !plan.changesTeam())) {
      return plan.report(dryRun, null, null);
    }
    return database.call(
        caller.organisation(),
        tx -> {
          Consumer<TeamId> copy =
              id -> plan.steps().forEach(step -> work.copier().copy(tx, id, step.piece()));
          if (isNew) {
            Access.lockTeams(tx);
            Applied made = changes.apply(tx, caller, plan.team().text(), dryRun, seen.version());
            if (dryRun) {
              return plan.report(true, null, made);
            }
            LockedTeam team = decisions.lock(tx, caller, teamName);
            work.needed().forEach(act -> team.require(caller.actor(), act));
            copy.accept(team.id());
            return record(team, caller, plan, made);
          }
          TeamId id = Access.team(tx, caller, teamName);
          if (!dryRun) {
            copy.accept(id);
          }
          Access.lockTeams(tx);
          return carryOut(halts.lockToRaise(tx, id), caller, plan, seen, dryRun);
        });
  }

  /** The team as the plan found it. */
  private record Seen(Destination destination, String version, String nextId) {}

  private Seen unmade(Tx tx, Caller caller, String teamName) {
    Roles.requireAdmin(tx, caller);
    return new Seen(
        Destination.assumed(Tool.COUNTERSIGN, teamName, Repertoires.SHIPPED, decisions.now())
            .under(PackLedger.extension(tx, decisions.now())),
        TeamChanges.version(null),
        "");
  }

  private Seen look(Tx tx, Caller caller, String teamName, Marks known) {
    LockedTeam team = decisions.lock(tx, caller, teamName);
    team.require(caller.actor(), new Act.Hold(TeamRole.ADMIN));
    ImportEntries entries = new ImportEntries(ledger, tx, team.id());
    String definition = Access.row(tx, team.id()).definition();
    Function<Piece, String> mark = marker(team);
    Set<String> marks = known.of(entries);
    Set<String> peers = Set.copyOf(team.standing().peers().keySet());
    Destination destination =
        new Destination(
            TeamDocument.of(definition, team.policy()),
            Repertoires.SHIPPED,
            packs.base(tx, team.id()).extension(),
            OrganisationCeilings.overTeams(tx),
            decisions.now(),
            piece ->
                marks.contains(mark.apply(piece))
                    || (piece instanceof Piece.Peering peering
                        && peers.contains(peering.peer().name())),
            scans.halting(team),
            Drafts.room(team, caller),
            Schedules.room(team),
            false);
    return new Seen(destination, TeamChanges.version(definition), entries.nextId());
  }

  /** Keyed, so that nobody can guess an erased text from its mark. */
  private Function<Piece, String> marker(LockedTeam team) {
    byte[] key = keys.fingerprintKey(team.tx(), team.id());
    return piece -> HexFormat.of().formatHex(Sha256.of(key, piece.digest().getBytes(UTF_8)));
  }

  private ImportReport carryOut(
      LockedTeam team, Caller caller, Plan plan, Seen seen, boolean dryRun) {
    team.require(caller.actor(), new Act.Hold(TeamRole.ADMIN));
    ImportEntries entries = new ImportEntries(ledger, team.tx(), team.id());
    if (!entries.nextId().equals(seen.nextId())) {
      throw Refusal.refused(
          "changed-meanwhile",
          "Somebody has changed the team meanwhile, so nothing was saved.",
          "Look at the difference again.");
    }
    plan.steps().stream()
        .map(step -> needs(step.piece()))
        .distinct()
        .forEach(act -> team.require(caller.actor(), act));
    Applied applied =
        plan.changesTeam()
            ? changes.apply(team.tx(), caller, plan.team().text(), dryRun, seen.version())
            : null;
    boolean asksAnew = applied != null && !entries.askedFor(applied.waitingRequest());
    if (dryRun || (plan.steps().isEmpty() && !asksAnew)) {
      return plan.report(dryRun, null, applied);
    }
    return record(team, caller, plan, applied);
  }

  private ImportReport record(
      LockedTeam team, Caller caller, Plan plan, @Nullable Applied applied) {
    String id = new ImportEntries(ledger, team.tx(), team.id()).nextId();
    Function<Piece, String> mark = marker(team);
    // Halts come last, since they would stop the rest.
    plan.steps().stream()
        .sorted(Comparator.comparing(step -> step.piece() instanceof Piece.Stop))
        .forEach(step ->
            ImportEntries.item(
                team, caller, id, step, mark.apply(step.piece()), add(team, caller, step.piece())));
    ImportReport report = plan.report(false, id, applied);
    ImportEntries.finish(team, caller, id, report, plan.steps().size());
    return report;
  }

  /** What the same thing needs when a person adds it by hand. */
  static Act needs(Piece piece) {
    return switch (piece) {
      case Piece.Draft _, Piece.Page _, Piece.Reminder _, Piece.Goal _ ->
          new Act.Submit(Subject.TEAM);
      case Piece.Versions versions -> new Act.Submit(Subject.ofRepository(versions.repository()));
      case Piece.Peering _ -> new Act.Federate();
      case Piece.History _, Piece.Stop _, Piece.Roles _, Piece.Ledger _ ->
          new Act.Hold(TeamRole.ADMIN);
    };
  }

  /** Returns the id of what it has become. */
  private @Nullable String add(LockedTeam team, Caller caller, Piece piece) {
    return switch (piece) {
      case Piece.History _ -> null;
      case Piece.Goal goal -> goals.add(team, caller, goal.goal());
      case Piece.Roles(TeamExport.Member member) ->
          rosters.propose(team, caller, member.name(), member.roles());
      case Piece.Versions versions -> files.record(team, caller, versions);
      case Piece.Ledger(EarlierLedger old) -> earlier.record(team, caller, old);
      case Piece.Draft draft -> drafts.add(team, caller, draft.brief()).id();
      case Piece.Page page -> pages.add(team, caller, page.content()).id();
      case Piece.Reminder reminder ->
          schedules
              .propose(
                  team,
                  caller,
                  reminder.timing(),
                  reminder.text(),
                  reminder.isBrief() ? ScheduleView.Kind.BRIEF : ScheduleView.Kind.REMINDER)
              .id();
      case Piece.Peering peering -> {
        Outbox.countFrom(team, peering.peer().name(), peering.lastSent());
        yield pairings.propose(team, caller, peering.ownName(), peering.peer());
      }
      case Piece.Stop stop ->
          halts
              .raise(team.tx(), team.id(), caller.actor(), Halt.Scope.TEAM, null, stop.reason())
              .id();
    };
  }
}
