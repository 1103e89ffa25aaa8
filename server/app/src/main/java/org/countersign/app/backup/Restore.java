package org.countersign.app.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.store.DatabaseSettings;
import org.countersign.app.store.Load;
import org.countersign.app.store.StoreException;
import org.countersign.app.store.Tx;
import org.countersign.core.Home;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.backup.ArchiveReader;
import org.countersign.core.backup.Contents;
import org.countersign.core.backup.RestoreOrder;
import org.countersign.core.backup.Restored;
import org.flywaydb.core.api.FlywayException;

/**
 * Unpacks a backup into a new home and an empty database. It is a program of its own, since no
 * server may run meanwhile. What must be signed is left to {@link Returns}, at the next start.
 */
public final class Restore {
  private Restore() {}

  /** Reads the order from standard input, and writes the answer as the last line of its output. */
  public static void main(String[] arguments) throws IOException {
    RestoreOrder order = Json.read(new String(System.in.readAllBytes(), UTF_8), RestoreOrder.class);
    RestoreOrder.Answer answer;
    try {
      answer = new RestoreOrder.Answer(run(order, System.getenv()), null);
    } catch (Refusal no) {
      answer =
          new RestoreOrder.Answer(
              null, new RestoreOrder.Failure(no.kind(), no.code(), no.reason(), no.remedy()));
    }
    System.out.println(Json.write(answer));
  }

  static Restored run(RestoreOrder order, Map<String, String> environment) {
    Home staging = new Home(Path.of(order.staging()));
    Home home = new Home(Path.of(order.home()));
    Path file = Path.of(order.file());
    DatabaseSettings settings =
        Files.exists(staging.databaseSettings())
            ? DatabaseSettings.of(staging, Map.of())
            : DatabaseSettings.ofOwner(environment);
    try (Load load = new Load(settings)) {
      KnownCheckpoints known = known(order, home, file);
      ArchiveReader.Whole whole =
          ArchiveReader.read(
              () -> Files.newInputStream(file),
              ArchiveReader.keys(Files.readAllBytes(Path.of(order.key())), order.key()),
              contents -> load.begin(contents.schema()),
              (name, part) -> {
                if (!load.take(name, part) && !HomeParts.take(staging, name, part)) {
                  throw Load.misfit(name);
                }
              });
      known.addAll(whole.contents().checkpoints());
      Optional<Leave> leave = leave(home, whole.sha256());
      return load.finish(tx -> note(tx, load, whole, known, leave));
    } catch (IOException | SQLException | StoreException | FlywayException e) {
      throw Refusal.unavailable(
          "restore-failed",
          "The backup could not be restored: %s.".formatted(e),
          "Nothing was replaced. Remove that cause, and try again.",
          e);
    }
  }

  private static KnownCheckpoints known(RestoreOrder order, Home home, Path file)
      throws IOException {
    KnownCheckpoints known = new KnownCheckpoints();
    known.addAll(KnownCheckpoints.notesIn(home.checkpoints()));
    for (Shelf.Label label : new Shelf(Objects.requireNonNull(file.getParent())).labels()) {
      known.addAll(label.checkpoints());
    }
    for (String place : order.checkpoints()) {
      List<String> notes = KnownCheckpoints.notesIn(Path.of(place));
      if (notes.isEmpty()) {
        throw Refusal.badInput(
            "checkpoint-invalid",
            "%s holds no checkpoint.".formatted(place),
            "Name a file that `countersign ledger checkpoint` wrote, or a home's folder of them.");
      }
      known.addAll(notes);
    }
    return known;
  }

  private static Optional<Leave> leave(Home home, String sha256) throws IOException {
    if (!Files.exists(home.restoreLeave())) {
      return Optional.empty();
    }
    Leave leave = Json.read(Files.readString(home.restoreLeave()), Leave.class);
    if (!leave.sha256().equals(sha256)) {
      throw Refusal.refused(
          "instrument-mismatch",
          "The file is not the backup that was cleared.",
          "Request one for exactly this.");
    }
    return Optional.of(leave);
  }

  private static Restored note(
      Tx tx, Load load, ArchiveReader.Whole whole, KnownCheckpoints known, Optional<Leave> leave) {
    Contents contents = whole.contents();
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    String clearance = leave.map(Leave::clearance).orElse(null);
    // They work once, and may have been used since.
    tx.update("delete from directory.credential where kind in ('LINK', 'INVITATION')");
    // A token that the replaced installation no longer had was revoked since.
    leave
        .map(Leave::tokens)
        .orElse(Map.of())
        .forEach((organisation, hashes) ->
            tx.update(
                "delete from directory.credential where organisation_id = ? and encode(hash, 'hex') <> all (string_to_array(?, ','))",
                organisation,
                String.join(",", hashes)));
    tx.update("delete from directory.restore");
    tx.update(
        "insert into directory.restore (backup, sha256, made_at, restored_at, clearance) values (?, ?, ?, ?, ?)",
        contents.id(),
        whole.sha256(),
        contents.madeAt(),
        now,
        clearance);
    List<Restored.Gap> gaps = new ArrayList<>();
    for (UUID organisation : Gaps.tenants(tx)) {
      load.enter(organisation);
      tx.update("delete from restore_gap where organisation_id = ?", organisation);
      for (UUID team :
          tx.list(
              "select id from team where organisation_id = ?",
              row -> row.getObject(1, UUID.class),
              organisation)) {
        long entries =
            tx.one(
                "select coalesce(max(leaf) + 1, 0) from ledger_entry where team_id = ?",
                row -> row.getLong(1),
                team);
        Optional<String> later =
            known.of(team).filter(note -> KnownCheckpoints.size(note) > entries);
        tx.update(
            "insert into restore_gap (team_id, entries, known, checkpoint, since) values (?, ?, ?, ?, ?)",
            team,
            entries,
            later.map(KnownCheckpoints::size).orElse(entries),
            later.orElse(null),
            Json.write(leave.map(given -> given.teams().get(team)).orElse(Leave.Since.NOTHING)));
      }
      gaps.addAll(Gaps.of(tx));
    }
    return new Restored(contents.id(), whole.sha256(), contents.madeAt(), now, clearance, gaps);
  }
}
