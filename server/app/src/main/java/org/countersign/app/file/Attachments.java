package org.countersign.app.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.countersign.app.Service;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.jobs.Lease;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.file.Attachment;
import org.countersign.core.file.FileNames;
import org.countersign.core.ledger.Chains;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The files that are frozen with a brief. The task's signed entry says which they are. */
@Service
public final class Attachments {
  public static final String KIND = "files-attached";

  private final Database database;
  private final Ledger ledger;

  @Inject
  Attachments(Database database, Ledger ledger) {
    this.database = database;
    this.ledger = ledger;
  }

  /** In the transaction that makes the task, which a refusal by the scanner undoes. */
  public static void freeze(
      LockedTeam team,
      Caller caller,
      UUID task,
      String chain,
      Intake.Batch batch,
      @Nullable String falseAlarm) {
    List<byte[]> contents = List.copyOf(batch.contents().values());
    if (contents.isEmpty()) {
      return;
    }
    Map<String, String> texts =
        Intake.texts("names", batch.contents().keySet(), batch.admit(team, caller, falseAlarm));
    for (int position = 0; position < contents.size(); position++) {
      team.tx()
          .update(
              "insert into attachment (task_id, position, content) values (?, ?, ?)",
              task,
              position,
              contents.get(position));
    }
    team.ledger()
        .append(
            chain,
            KIND,
            caller.actor(),
            Map.of(
                "files",
                contents.stream()
                    .map(each -> Map.of("sha256", Sha256.hex(each), "bytes", each.length))
                    .toList()),
            texts);
  }

  /** Takes their content away. */
  public static void forget(Tx tx, UUID task) {
    tx.update("delete from attachment where task_id = ?", task);
  }

  public Attachment.Listing of(Tx tx, TeamId team, UUID task, String chain) {
    RecordedEntry entry =
        ledger.chain(tx, team, chain).stream()
            .filter(each -> each.kind().equals(KIND))
            .findFirst()
            .orElse(null);
    if (entry == null) {
      return new Attachment.Listing(List.of(), List.of());
    }
    List<String> names = entry.texts().getOrDefault("names", "").lines().toList();
    List<Integer> kept =
        tx.list("select position from attachment where task_id = ?", row -> row.getInt(1), task);
    List<Attachment> attachments = new ArrayList<>();
    for (JsonNode file : entry.data().path("files")) {
      int position = attachments.size();
      attachments.add(
          new Attachment(
              names.isEmpty() ? "" : names.get(position),
              file.path("bytes").asLong(),
              file.path("sha256").asString(),
              !names.isEmpty() && kept.contains(position)));
    }
    return new Attachment.Listing(
        attachments, entry.texts().getOrDefault("flags", "").lines().toList());
  }

  /** Only content that has the digest in the ledger. */
  public static byte[] content(Tx tx, UUID task, List<Attachment> all, String name) {
    int position = all.stream().map(Attachment::name).toList().indexOf(name);
    if (position < 0) {
      throw KeptRepository.noFile(name);
    }
    byte[] content =
        tx.first(
                "select content from attachment where task_id = ? and position = ?",
                row -> row.getBytes(1),
                task,
                position)
            .orElseThrow(() ->
                Refusal.refused(
                    "attachment-gone",
                    "The attachment %s has been removed, by retention or an erasure."
                        .formatted(Printable.quoted(name)),
                    "Submit the brief again, with its attachments."));
    if (!Sha256.hex(content).equals(all.get(position).sha256())) {
      throw Refusal.refused(
          "task-altered",
          "The stored attachment %s is not the one on the ledger."
              .formatted(Printable.quoted(name)),
          "The task's row was changed outside the server: restore the database from a backup.");
    }
    return content;
  }

  /** Writes them below a run's input, which every runner mounts read-only, and returns them. */
  public List<Attachment> place(Lease lease, Path input) {
    return database.call(
        lease.team().organisation(),
        tx -> {
          List<Attachment> all =
              lease.chain().startsWith(Chains.task(""))
                  ? of(tx, lease.team(), lease.owner(), lease.chain()).attachments()
                  : List.of();
          for (Attachment each : all) {
            write(
                input.resolve(FileNames.last(Attachment.FOLDER)),
                each.name(),
                content(tx, lease.owner(), all, each.name()));
          }
          return all;
        });
  }

  private static void write(Path folder, String name, byte[] content) {
    try {
      // By way of a URI, the name is in UTF-8 whatever the server's locale.
      URI file =
          URI.create(
              Files.createDirectories(folder).toUri()
                  + URLEncoder.encode(name, UTF_8).replace("+", "%20"));
      Files.write(Path.of(file), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
