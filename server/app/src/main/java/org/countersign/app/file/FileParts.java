package org.countersign.app.file;

import jakarta.inject.Inject;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.file.FileLimits;
import org.countersign.core.file.FilePart;
import org.countersign.core.file.NewFile;
import org.countersign.core.text.Printable;

/** Files on their way in. They come in parts, since a file may be larger than a request. */
@Service
public final class FileParts {
  /** Of one person, so that what is sent and never used cannot fill the database. */
  private static final long MOST_BYTES = 4L * FileLimits.BATCH_BYTES;

  private static final int MOST_PARTS = 2000;
  private static final Duration KEPT = Duration.ofDays(1);
  private static final String OWN =
      " from file_part where team_id = ? and person_id = ? and upload = ?";

  private final Database database;
  private final Decisions decisions;

  @Inject
  FileParts(Database database, Decisions decisions) {
    this.database = database;
    this.decisions = decisions;
  }

  /** Position 0 starts the file anew. */
  public void add(Caller caller, String teamName, FilePart part) {
    byte[] bytes = decode(part.data());
    database.run(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          decisions.require(
              decisions.standing(tx, team), caller.actor(), new Act.Submit(Subject.TEAM));
          tx.lock("file-parts/" + caller.person());
          if (part.position() == 0) {
            tx.update("delete" + OWN, team.team(), caller.person(), part.upload());
          }
          int next =
              tx.one(
                  "select count(*)" + OWN,
                  row -> row.getInt(1),
                  team.team(),
                  caller.person(),
                  part.upload());
          if (part.position() != next) {
            throw Refusal.badInput(
                "bad-part",
                "The next part of this file has the position %d.".formatted(next),
                "Send the file again.");
          }
          if (tx.one(
              "select count(*) >= ? or coalesce(sum(length(chunk)), 0) > ? from file_part where person_id = ?",
              row -> row.getBoolean(1),
              MOST_PARTS,
              MOST_BYTES - bytes.length,
              caller.person())) {
            throw Refusal.tooLarge(
                "too-many-parts",
                "Too many of your files were sent and not used.",
                "They go after a day. Try again then.");
          }
          tx.update(
              "insert into file_part (team_id, person_id, upload, position, chunk, created_at) values (?, ?, ?, ?, ?, ?)",
              team.team(),
              caller.person(),
              part.upload(),
              part.position(),
              bytes,
              decisions.now());
        });
  }

  /** Takes back a file that was sent and is not wanted. */
  public void discard(Caller caller, String teamName, UUID upload) {
    database.run(
        caller.organisation(),
        tx ->
            tx.update(
                "delete" + OWN, Access.team(tx, caller, teamName).team(), caller.person(), upload));
  }

  /** The content of a file that is handed in, and not kept. */
  public static byte[] take(Tx tx, Caller caller, TeamId team, NewFile file) {
    byte[] content = content(tx, caller, team, file, 0);
    if (file.upload() != null) {
      spend(tx, caller, team, file.upload());
    }
    return content;
  }

  /** Removes the files that were begun over a day ago. */
  public static void sweep(Tx tx, Instant now) {
    tx.update(
        "delete from file_part where (person_id, upload) in (select person_id, upload from file_part where created_at < ?)",
        now.minus(KEPT));
  }

  /** {@code total} is the size of the files before it. No more is read than the limits allow. */
  static byte[] content(Tx tx, Caller caller, TeamId team, NewFile file, long total) {
    if (file.data() != null && file.upload() == null) {
      byte[] bytes = decode(file.data());
      FileLimits.requireSize(file.name(), bytes.length, total + bytes.length);
      return bytes;
    }
    Object[] key = {team.team(), caller.person(), file.upload()};
    long size =
        file.data() != null || file.upload() == null
            ? -1
            : tx.one("select coalesce(sum(length(chunk)), -1)" + OWN, row -> row.getLong(1), key);
    if (size < 0) {
      throw Refusal.badInput(
          "file-not-sent",
          "The file %s needs either its data, or parts that were sent within the last day."
              .formatted(Printable.quoted(file.name())),
          "Send the file again.");
    }
    FileLimits.requireSize(file.name(), size, total + size);
    ByteArrayOutputStream whole = new ByteArrayOutputStream((int) size);
    tx.list("select chunk" + OWN + " order by position", row -> row.getBytes(1), key)
        .forEach(whole::writeBytes);
    return whole.toByteArray();
  }

  static void spend(Tx tx, Caller caller, TeamId team, UUID upload) {
    tx.update("delete" + OWN, team.team(), caller.person(), upload);
  }

  public static byte[] decode(String data) {
    try {
      return Base64.getDecoder().decode(data.replaceAll("[\\r\\n]", ""));
    } catch (IllegalArgumentException e) {
      throw Refusal.badInput(
          "bad-part", "The file's data is not in base64.", "Send the file again.");
    }
  }
}
