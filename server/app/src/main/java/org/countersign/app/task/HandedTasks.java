package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.evidence.Evidence;
import org.countersign.app.git.Clone;
import org.countersign.app.git.GitBundles;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.people.Caller;
import org.countersign.app.records.Reads;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Subject;
import org.countersign.core.evidence.TaskChain;
import org.countersign.core.handoff.Handed;
import org.countersign.core.records.Read.What;
import org.countersign.core.task.Delivery;
import org.countersign.core.task.ScreenedText;
import org.countersign.core.task.TaskState;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a task that an envelope has made can give back, by its signed entries. */
@Service
public final class HandedTasks {
  /**
   * How the task stands.
   *
   * @param subject which halts cover it
   */
  public record Outcome(
      String id, Handed handed, TaskState state, Subject subject, @Nullable Merged merged) {}

  /**
   * What was approved.
   *
   * @param head the approved commit, whose one parent is {@code base}
   * @param salt that of the brief's digest, in base64
   */
  public record Merged(CommitId head, CommitId base, Delivery delivery, String salt) {}

  /**
   * What goes back to the peer.
   *
   * @param bundle in base64
   */
  public record Parcel(List<String> files, String bundle, String evidence) {}

  private final Database database;
  private final Ledger ledger;
  private final TaskCommits commits;
  private final Evidence evidence;

  @Inject
  HandedTasks(Database database, Ledger ledger, TaskCommits commits, Evidence evidence) {
    this.database = database;
    this.ledger = ledger;
    this.commits = commits;
    this.evidence = evidence;
  }

  /** Refuses a task whose brief is not a peer's. */
  public Outcome outcome(Tx tx, TeamId team, String id) {
    Task task = Task.find(tx, team, id);
    TaskRow row = task.row();
    Handed handed =
        row.foreign()
            .orElseThrow(() ->
                Refusal.refused(
                    "not-a-peers-task",
                    "No peer wrote the brief of %s.".formatted(row.name()),
                    "A result answers a brief that a peer has sent."));
    row.requireUnerased();
    List<RecordedEntry> chain = ledger.chain(tx, team, row.chain());
    Submitted.requireUnchanged(task, chain);
    return new Outcome(
        row.name(),
        handed,
        row.progress().state(),
        new TaskChain(chain).subject(),
        merged(tx, team, chain));
  }

  /** Call it outside any transaction. */
  public Parcel parcel(Caller caller, String teamName, String id, Merged merged) {
    Task task = commits.withHead(caller, teamName, id, What.BUNDLE);
    String proof =
        database.call(
            caller.organisation(),
            tx -> {
              Reads.note(tx, caller, What.EVIDENCE, task.team(), task.row().name());
              return evidence.writeWithoutNames(
                  tx, task.team(), Access.row(tx, task.team()).name(), task.row().name());
            });
    try (Clone git = commits.open(task)) {
      return new Parcel(
          git.changes(merged.base(), merged.head()).stream()
              .map(change -> ScreenedText.path(change.path()))
              .toList(),
          Base64.getEncoder().encodeToString(GitBundles.write(git, merged.head(), merged.base())),
          proof);
    }
  }

  /** The task that has taken this commit of a peer, if one has. */
  public Optional<String> given(Tx tx, TeamId team, CommitId commit) {
    return tx.first(
        "select number from task where team_id = ? and handed is not null and handed::json #>> '{given,commit}' = ?",
        row -> TaskRow.PREFIX + row.getInt(1),
        team.team(),
        commit.hex());
  }

  private @Nullable Merged merged(Tx tx, TeamId team, List<RecordedEntry> chain) {
    return last(chain, "merged")
        .map(merged -> {
          JsonNode work = last(chain, "work-done").orElseThrow();
          return new Merged(
              new CommitId(work.path("commit").asString()),
              new CommitId(work.path("base").asString()),
              Json.MAPPER.treeToValue(merged, Delivery.class),
              Base64.getEncoder()
                  .encodeToString(ledger.salt(tx, team, chain.getFirst(), "brief").orElseThrow()));
        })
        .orElse(null);
  }

  private static Optional<JsonNode> last(List<RecordedEntry> chain, String kind) {
    return chain.reversed().stream()
        .filter(entry -> entry.kind().equals(kind))
        .findFirst()
        .map(RecordedEntry::data);
  }
}
