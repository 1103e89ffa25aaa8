package org.countersign.app.run;

import java.util.List;
import java.util.UUID;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.Tx;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.Sha256;
import org.countersign.core.task.LaunchView;
import org.countersign.core.text.Printable;

/** Keeps what each run was started with. It can be long, so the ledger has only its digest. */
public final class Launches {
  private Launches() {}

  /** Returns the digest. */
  static String keep(Tx tx, UUID owner, UUID run, LaunchView launch) {
    String json = Json.write(launch);
    tx.update(
        "insert into run_launch (owner_id, run_id, launch) values (?, ?, ?)", owner, run, json);
    return Sha256.hex(json);
  }

  /** Refuses one that is not as the owner's chain has signed it. */
  public static LaunchView read(Tx tx, UUID owner, List<RecordedEntry> chain, String run) {
    RecordedEntry started =
        chain.stream()
            .filter(entry ->
                entry.kind().equals("run-started")
                    && entry.data().path("run").asString("").equals(run))
            .findFirst()
            .orElseThrow(() ->
                Refusal.notFound(
                    "run-unknown",
                    "The task has no run %s.".formatted(Printable.quoted(run)),
                    "Give the id of one of its runs."));
    String json =
        tx.first(
                "select launch from run_launch where owner_id = ? and run_id = ?",
                row -> row.getString(1),
                owner,
                UUID.fromString(run))
            .orElseThrow(() ->
                Refusal.notFound(
                    "launch-missing",
                    "The prompt and arguments of that run have been erased, are past their retention period, or were never kept.",
                    "The task's steps still say what ran."));
    if (!Sha256.hex(json).equals(started.texts().get("launch"))) {
      throw Refusal.refused(
          "launch-altered",
          "The stored prompt and arguments of that run are not those on the ledger.",
          "Restore the database from a backup.");
    }
    return Json.read(json, LaunchView.class);
  }

  public static void erase(Tx tx, UUID owner) {
    tx.update("delete from run_launch where owner_id = ?", owner);
  }
}
