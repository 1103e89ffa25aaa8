package org.countersign.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.jobs.Chore;
import org.countersign.app.ledger.KeptCheckpoints;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Operators;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.core.Home;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Authority;
import org.countersign.core.backup.Backup;
import org.countersign.core.backup.BackupChecks;
import org.countersign.core.backup.BackupList;
import org.countersign.core.ledger.Chains;
import org.countersign.core.schedule.Timing;
import org.countersign.core.serving.BackupSettings;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** The operator's backups. One server at a time makes, mirrors or prunes them. */
@Service
public final class Backups {
  private static final Duration ROUND = Duration.ofMinutes(1);
  private static final Duration AFTER_FAILURE = Duration.ofMinutes(15);
  private static final String CREATED = "backup-created";

  private interface Work<T> {
    T on(Vault vault) throws IOException;
  }

  private final Chore chore = new Chore("backups");
  private final AtomicInteger running = new AtomicInteger();
  private final Database database;
  private final Decisions decisions;
  private final Operators operators;
  private final KeptCheckpoints checkpoints;
  private final Restores restores;
  private final OperatorsLedgers ledgers;
  private final Home home;
  private volatile @Nullable String failure;
  private volatile Instant notBefore = Instant.MIN;

  @Inject
  Backups(
      Database database,
      Decisions decisions,
      Operators operators,
      KeptCheckpoints checkpoints,
      Restores restores,
      OperatorsLedgers ledgers,
      Home home) {
    this.database = database;
    this.decisions = decisions;
    this.operators = operators;
    this.checkpoints = checkpoints;
    this.restores = restores;
    this.ledgers = ledgers;
    this.home = home;
  }

  public void start() {
    chore.once(this::recordMigration);
    chore.repeat(ROUND, ROUND, this::takeIfDue);
  }

  public void stop() {
    chore.stop();
  }

  public BackupList list(Caller caller) {
    require(caller);
    return with(vault -> {
      Timing schedule = vault.settings().schedule();
      return new BackupList(
          vault.place().map(shelf -> shelf.folder().toString()).orElse(null),
          vault.settings().mirrors().stream().map(Path::toString).toList(),
          vault.place().isPresent() && vault.settings().recipients().isEmpty()
              ? home.backupKey().toString()
              : null,
          schedule == null ? null : schedule.text() + " " + schedule.zone(),
          next(vault).orElse(null),
          vault.settings().keep(),
          running.get() > 0,
          failure,
          all(vault).stream()
              .map(backup ->
                  new BackupList.Kept(
                      backup,
                      vault.mirrors().stream()
                          .filter(mirror -> !mirror.has(backup))
                          .map(mirror -> mirror.folder().toString())
                          .toList()))
              .toList(),
          restores.last().orElse(null));
    });
  }

  /** Also copies it to the mirrors. One that fails does not fail the backup. */
  public Backup create(Caller caller) {
    require(caller);
    return watched(() -> alone(vault -> create(vault, Backup.Cause.MANUAL, caller.actor())));
  }

  /** Without waiting for it. */
  public void begin(Caller caller) {
    require(caller);
    var _ = with(Vault::shelf);
    running.incrementAndGet();
    chore.once(() -> {
      try {
        create(caller);
      } finally {
        running.decrementAndGet();
      }
    });
  }

  /** One backup or all, with their copies in the mirrors. */
  public BackupChecks verify(Caller caller, @Nullable String id) {
    require(caller);
    return with(vault -> {
      List<Backup> chosen =
          all(vault).stream().filter(backup -> id == null || backup.id().equals(id)).toList();
      if (chosen.isEmpty()) {
        throw Refusal.notFound(
            "backup-unknown",
            id == null
                ? "There is no backup yet."
                : "There is no backup %s.".formatted(Printable.quoted(id)),
            "`countersign backup list` shows all.");
      }
      List<BackupChecks.Copy> copies = new ArrayList<>();
      for (Backup backup : chosen) {
        copies.add(vault.check(vault.shelf(), backup));
        for (Shelf mirror : vault.mirrors()) {
          copies.add(vault.check(mirror, backup));
        }
      }
      return BackupChecks.of(copies);
    });
  }

  public BackupList mirror(Caller caller) {
    require(caller);
    List<String> failures =
        alone(vault -> {
          if (vault.mirrors().isEmpty()) {
            throw Refusal.badInput(
                BackupSettings.CODE,
                "No mirror is named.",
                "Add a line mirror=FOLDER to backup.conf.");
          }
          return vault.mirror(true);
        });
    if (!failures.isEmpty()) {
      throw Refusal.unavailable(
          "mirror-failed",
          "Not all backups were copied: %s."
              .formatted(Printable.clip(String.join("; ", failures), 1000)),
          "Check that the server may write there, and that there is room.");
    }
    return list(caller);
  }

  /** Returns those that go. Without a number, the settings give it. */
  public List<Backup> prune(Caller caller, @Nullable Integer keep, boolean dryRun) {
    require(caller);
    if (keep != null && keep < 1) {
      throw Refusal.badInput(
          "keep-invalid", "The newest backup is always kept.", "Keep 1 or more.");
    }
    return alone(vault -> {
      List<Backup> surplus = vault.surplus(keep == null ? vault.settings().keep() : keep);
      if (!dryRun) {
        remove(vault, surplus, caller.actor());
      }
      return surplus;
    });
  }

  /** However many of its times were missed, one backup makes up for them. */
  void takeIfDue() {
    if (decisions.now().isBefore(notBefore) || !with(this::isDue)) {
      return;
    }
    notBefore = decisions.now().plus(AFTER_FAILURE);
    var _ =
        watched(() ->
            alone(vault -> {
              if (isDue(vault)) {
                create(vault, Backup.Cause.SCHEDULE, Authority.SERVER);
                remove(vault, vault.surplus(vault.settings().keep()), Authority.SERVER);
              }
              return true;
            }));
    notBefore = Instant.MIN;
  }

  /** It was taken before the server could sign anything. */
  void recordMigration() {
    with(Backups::all).stream()
        .findFirst()
        .filter(newest -> newest.cause() == Backup.Cause.MIGRATION)
        .ifPresent(backup ->
            ledgers.forEach(team -> {
              String sql =
                  "select from ledger_entry where team_id = ? and chain = ? and position(? in entry) > 0";
              if (team.tx()
                  .first(
                      sql,
                      _ -> true,
                      team.id().team(),
                      Chains.ORGANISATION,
                      backup.id().getBytes(UTF_8))
                  .isEmpty()) {
                append(team, CREATED, Authority.SERVER, backup);
              }
            }));
  }

  private Backup create(Vault vault, Backup.Cause cause, String actor) throws IOException {
    vault.shelf().removeDrafts();
    List<String> notes = new ArrayList<>();
    for (UUID organisation : database.inDirectory(Gaps::tenants)) {
      for (TeamId team : database.call(organisation, Access::all)) {
        checkpoints.text(team.team()).ifPresent(notes::add);
      }
    }
    Backup backup = vault.create(database.connections(), notes, cause, decisions.now());
    ledgers.forEach(team -> append(team, CREATED, actor, backup));
    vault.mirror(false);
    return backup;
  }

  private void remove(Vault vault, List<Backup> surplus, String actor) throws IOException {
    for (Backup backup : surplus) {
      vault.remove(backup);
      ledgers.forEach(team -> append(team, "backup-removed", actor, backup));
    }
  }

  private static void append(LockedTeam team, String kind, String actor, Backup backup) {
    team.ledger()
        .append(
            Chains.ORGANISATION,
            kind,
            actor,
            Map.of(
                "backup",
                backup.id(),
                "sha256",
                backup.sha256(),
                "cause",
                backup.cause().word(),
                "recipients",
                backup.recipients()));
  }

  private boolean isDue(Vault vault) throws IOException {
    return next(vault).filter(time -> !time.isAfter(decisions.now())).isPresent();
  }

  private Optional<Instant> next(Vault vault) throws IOException {
    Timing schedule = vault.settings().schedule();
    if (schedule == null) {
      return Optional.empty();
    }
    List<Backup> all = all(vault);
    return all.isEmpty()
        ? Optional.of(decisions.now().truncatedTo(ChronoUnit.MINUTES))
        : schedule.next(all.getFirst().madeAt());
  }

  private static List<Backup> all(Vault vault) throws IOException {
    return vault.place().isEmpty()
        ? List.of()
        : vault.shelf().labels().stream().map(Shelf.Label::backup).toList();
  }

  /** Lets the list show that a backup is under way, and why it failed. */
  private <T> T watched(Supplier<T> work) {
    running.incrementAndGet();
    try {
      T result = work.get();
      failure = null;
      return result;
    } catch (RuntimeException e) {
      failure = e.getMessage();
      throw e;
    } finally {
      running.decrementAndGet();
    }
  }

  private <T> T alone(Work<T> work) {
    return database.inDirectory(tx -> {
      tx.update("set local idle_in_transaction_session_timeout = 0");
      if (!tx.one(
          "select pg_try_advisory_xact_lock(hashtextextended('backups', 0))",
          row -> row.getBoolean(1))) {
        throw Refusal.unavailable(
            "backup-running",
            "A backup is being made, copied or removed.",
            "Try again when that is done.");
      }
      return with(work);
    });
  }

  private <T> T with(Work<T> work) {
    try {
      return work.on(Vault.of(home, System.getenv()));
    } catch (IOException e) {
      throw Refusal.unavailable(
          "backup-failed",
          "Backups cannot be read or written: %s.".formatted(e),
          "Check that the server may write there, and that there is room.",
          e);
    }
  }

  private void require(Caller caller) {
    database.run(caller.organisation(), tx -> operators.require(tx, caller));
  }
}
