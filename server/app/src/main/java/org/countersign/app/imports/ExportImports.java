package org.countersign.app.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.file.MovedFiles;
import org.countersign.app.goal.GoalSteering;
import org.countersign.app.people.Caller;
import org.countersign.app.people.People;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.app.team.TeamChanges;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.imports.EarlierLedger;
import org.countersign.core.imports.ExportPart;
import org.countersign.core.imports.ImportOrder;
import org.countersign.core.imports.ImportReport;
import org.countersign.core.imports.PartsReport;
import org.countersign.core.imports.Piece;
import org.countersign.core.imports.Plan;
import org.countersign.core.imports.Sources;
import org.countersign.core.imports.TeamExport;
import org.countersign.core.imports.Tool;
import org.countersign.core.team.TeamSpec;
import org.countersign.runner.Folders;
import org.jspecify.annotations.Nullable;

/** Imports another installation's export, of any size, part by part. */
@Service
public final class ExportImports {
  private final Database database;
  private final Decisions decisions;
  private final Home home;
  private final ExportParts uploads;
  private final TeamImports imports;
  private final MovedFiles files;

  @Inject
  ExportImports(
      Database database,
      Decisions decisions,
      Home home,
      ExportParts uploads,
      TeamImports imports,
      MovedFiles files) {
    this.database = database;
    this.decisions = decisions;
    this.home = home;
    this.uploads = uploads;
    this.imports = imports;
    this.files = files;
  }

  /** Any other tool's files go to {@link TeamImports} as they are. */
  public ImportReport run(Caller caller, String team, ImportOrder order) {
    if (order.tool() != Tool.COUNTERSIGN) {
      return imports.run(caller, team, order);
    }
    imports.requireMayImport(caller, team);
    boolean dryRun = Boolean.TRUE.equals(order.dryRun());
    UUID upload = order.content() == null ? order.upload() : null;
    if (upload == null) {
      Sources sources = order.sources();
      String file = sources.only();
      return run(
          caller, team, file, new ByteArrayInputStream(sources.text(file).getBytes(UTF_8)), dryRun);
    }
    ImportReport report = run(caller, team, order.fileName(), uploads.open(caller, upload), dryRun);
    if (!dryRun) {
      uploads.discard(caller, upload);
    }
    return report;
  }

  private ImportReport run(
      Caller caller, String team, String file, InputStream in, boolean dryRun) {
    try {
      Path folder = Files.createTempDirectory(Files.createDirectories(home.runs()), "import-");
      try {
        UnpackedExport export = new UnpackedExport(file, folder);
        return run(caller, team, file, export, export.read(in), dryRun);
      } finally {
        Folders.delete(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ImportReport run(
      Caller caller,
      String team,
      String file,
      UnpackedExport export,
      List<Supplier<ExportPart>> parts,
      boolean dryRun) {
    Set<Act> needed = new HashSet<>();
    if (!dryRun && parts.size() > 1) {
      // A rehearsal, so that what a later part would meet is refused before the first is written.
      List<Supplier<ExportPart>> refusable =
          parts.stream()
              .<Supplier<ExportPart>>map(part -> () -> part.get().withoutHistory())
              .toList();
      var _ = inTurn(caller, team, file, export, refusable, needed, true);
    }
    return inTurn(caller, team, file, export, parts, needed, dryRun);
  }

  /** Adds to {@code needed} what each part asks of Authority. */
  private ImportReport inTurn(
      Caller caller,
      String team,
      String file,
      UnpackedExport export,
      List<Supplier<ExportPart>> parts,
      Set<Act> needed,
      boolean dryRun) {
    Marks marks = new Marks();
    // The dry run of a new team has only its first part's word for what the team would be.
    AtomicReference<TeamSpec> planned = new AtomicReference<>();
    Function<ExportPart, ImportReport> importer =
        part ->
            imports.run(
                caller,
                team,
                new TeamImports.Work(
                    into -> {
                      Plan plan =
                          Plan.of(
                              file,
                              part,
                              into,
                              (piece, policy) ->
                                  objection(
                                      caller,
                                      team,
                                      piece,
                                      Objects.requireNonNullElse(planned.get(), policy)));
                      planned.compareAndSet(null, plan.team().policy());
                      plan.steps().forEach(step -> needed.add(TeamImports.needs(step.piece())));
                      return plan;
                    },
                    (tx, id, piece) -> copy(tx, id, caller, export, piece),
                    marks,
                    needed,
                    true,
                    dryRun));
    ImportReport first = importer.apply(parts.getFirst().get());
    PartsReport tally = new PartsReport(file, first);
    if (first.problems().isEmpty()) {
      try {
        parts.stream().skip(1).map(Supplier::get).map(importer).forEachOrdered(tally::add);
      } catch (Refusal refusal) {
        throw tally.report().id() == null ? refusal : cutShort(refusal);
      }
    }
    return tally.report();
  }

  private static Refusal cutShort(Refusal cause) {
    return new Refusal(
        cause.kind(),
        "import-cut-short",
        "The import has stopped half-way. Its earlier parts stay, and none of its halts is raised yet."
            + " "
            + cause.getMessage(),
        "Then import again for the rest.",
        cause);
  }

  private void copy(Tx tx, TeamId team, Caller caller, UnpackedExport export, Piece piece) {
    if (piece instanceof Piece.Versions versions) {
      files.copy(tx, team, caller, versions, export.packsOf(versions.repository()));
    } else if (piece instanceof Piece.Ledger(EarlierLedger ledger)) {
      EarlierLedgers.copy(tx, team, ledger, export.fileOf(ledger));
    }
  }

  private Optional<String> objection(
      Caller caller, String teamName, Piece piece, TeamSpec planned) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.find(tx, teamName).orElse(null);
          return switch (piece) {
            case Piece.Versions versions ->
                team == null
                    ? MovedFiles.objection(planned, versions)
                    : files.objection(tx, team, versions);
            case Piece.Goal(TeamExport.Goal goal) -> {
              GoalSteering.check(goal, team == null ? planned : decisions.policy(tx, team));
              yield Optional.empty();
            }
            case Piece.Roles(TeamExport.Member member) -> objection(tx, caller, team, member);
            default -> Optional.empty();
          };
        });
  }

  private Optional<String> objection(
      Tx tx, Caller caller, @Nullable TeamId team, TeamExport.Member member) {
    String actor = People.enabledActor(tx, member.name()).orElse(null);
    if (actor == null) {
      return Optional.of("Nobody here has this name. Invite them, and import again.");
    }
    Collection<TeamRole> held =
        team != null
            ? decisions.standing(tx, team).roster().roles(actor)
            : actor.equals(caller.actor()) ? TeamChanges.FOUNDER : List.of();
    return held.containsAll(member.roles())
        ? Optional.of("The team has it already.")
        : Optional.empty();
  }
}
