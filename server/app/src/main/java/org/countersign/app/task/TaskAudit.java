package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.countersign.app.Service;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.core.CommitId;
import org.countersign.core.Refusal;
import org.countersign.core.flow.Progress;
import org.countersign.core.ledger.Chains;
import org.countersign.core.task.TaskState;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Compares a team's task rows with their chains. */
@Service
public final class TaskAudit {
  private final Ledger ledger;

  @Inject
  TaskAudit(Ledger ledger) {
    this.ledger = ledger;
  }

  /** Each difference, as a sentence. */
  public List<String> differences(Tx tx, TeamId team) {
    Set<String> chains =
        new TreeSet<>(
            tx.list(
                "select distinct chain from ledger_entry where team_id = ? and starts_with(chain, ?)",
                row -> row.getString(1),
                team.team(),
                Chains.task("")));
    List<String> found = new ArrayList<>();
    for (int number :
        tx.list(
            "select number from task where team_id = ? order by number",
            row -> row.getInt(1),
            team.team())) {
      String name = "T-" + number;
      chains.remove(Chains.task(name));
      try {
        compare(tx, Task.find(tx, team, name)).ifPresent(found::add);
      } catch (Refusal refusal) {
        found.add("Task %s: %s".formatted(name, refusal.reason()));
      } catch (JacksonException | IllegalArgumentException unreadable) {
        found.add("The row of task %s cannot be read.".formatted(name));
      }
      // A team may have more tasks than fit in memory.
      tx.em().clear();
    }
    chains.forEach(chain ->
        found.add(
            "The table task lacks %s, which is on the ledger.".formatted(Printable.quoted(chain))));
    return found;
  }

  private Optional<String> compare(Tx tx, Task task) {
    List<RecordedEntry> chain = ledger.chain(tx, task.team(), task.row().chain());
    Submitted.requireUnchangedOrErased(task, chain);
    Progress progress = task.row().progress();
    // Elsewhere the head may be unfinished work, which no entry names and nobody can approve.
    boolean finished = progress.state() == TaskState.READY || progress.state() == TaskState.MERGED;
    boolean same =
        (!finished || Objects.equals(lastCommit(chain, "work-done"), progress.head()))
            && Objects.equals(
                lastCommit(chain, "merged"),
                progress.state() == TaskState.MERGED && progress.delivery() != null
                    ? progress.delivery().commit()
                    : null);
    return same
        ? Optional.empty()
        : Optional.of(
            "The table task gives %s another head or outcome than the ledger."
                .formatted(task.row().name()));
  }

  private static @Nullable CommitId lastCommit(List<RecordedEntry> chain, String kind) {
    return chain.reversed().stream()
        .filter(entry -> entry.kind().equals(kind) && entry.data().path("commit").isString())
        .findFirst()
        .map(entry -> new CommitId(entry.data().path("commit").stringValue()))
        .orElse(null);
  }
}
