package org.countersign.app.imports;

import jakarta.inject.Inject;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.file.FileParts;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Roles;
import org.countersign.app.store.Database;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.file.FilePart;
import org.countersign.core.imports.TeamExport;

/**
 * An export on its way in. Its parts are in the database, so that any replica can take the next.
 */
@Service
public final class ExportParts {
  private static final Duration KEPT = Duration.ofDays(1);
  private static final String OWN = " from export_part where person_id = ? and upload = ?";

  private final Database database;
  private final Roles roles;
  private final Clock clock;

  @Inject
  ExportParts(Database database, Roles roles, Clock clock) {
    this.database = database;
    this.roles = roles;
    this.clock = clock;
  }

  /** Position 0 starts anew, and drops whatever the person has sent before. */
  public void add(Caller caller, FilePart part) {
    boolean ofATeam =
        roles.of(caller).teams().values().stream().anyMatch(held -> held.contains(TeamRole.ADMIN));
    database.run(
        caller.organisation(),
        tx -> {
          if (!ofATeam) {
            Roles.requireAdmin(tx, caller);
          }
          byte[] bytes = FileParts.decode(part.data());
          tx.lock("export-parts/" + caller.person());
          if (part.position() == 0) {
            tx.update("delete from export_part where person_id = ?", caller.person());
          }
          long[] sent =
              tx.one(
                  "select count(*), coalesce(sum(length(chunk)), 0)" + OWN,
                  row -> new long[] {row.getLong(1), row.getLong(2)},
                  caller.person(),
                  part.upload());
          if (part.position() != sent[0]) {
            throw Refusal.badInput(
                "bad-part",
                "The next part of this file has the position %d.".formatted(sent[0]),
                "Send the file again.");
          }
          TeamExport.requireFits(sent[1] + bytes.length);
          tx.update(
              "insert into export_part (person_id, upload, position, chunk, created_at) values (?, ?, ?, ?, ?)",
              caller.person(),
              part.upload(),
              part.position(),
              bytes,
              clock.instant());
        });
  }

  /** Removes those that were begun over a day ago. */
  public static void sweep(Tx tx, Instant now) {
    tx.update(
        "delete from export_part where person_id in (select person_id from export_part where created_at < ?)",
        now.minus(KEPT));
  }

  InputStream open(Caller caller, UUID upload) {
    if (chunk(caller, upload, 0).isEmpty()) {
      throw Refusal.badInput(
          "file-not-sent",
          "You have sent no such export within the last day.",
          "Send the file again.");
    }
    return new ChunkStream(position -> chunk(caller, upload, position));
  }

  void discard(Caller caller, UUID upload) {
    database.run(caller.organisation(), tx -> tx.update("delete" + OWN, caller.person(), upload));
  }

  private Optional<byte[]> chunk(Caller caller, UUID upload, int position) {
    return database.call(
        caller.organisation(),
        tx ->
            tx.first(
                "select chunk" + OWN + " and position = ?",
                row -> row.getBytes(1),
                caller.person(),
                upload,
                position));
  }
}
