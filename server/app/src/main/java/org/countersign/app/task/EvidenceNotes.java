package org.countersign.app.task;

import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import org.countersign.app.Service;
import org.countersign.app.authority.Decisions;
import org.countersign.app.authority.LockedTeam;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.task.NoteRows.Row;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.ledger.Chains;
import org.countersign.core.task.NotesView;
import org.countersign.core.task.NotesView.Note;
import org.countersign.core.task.NotesView.State;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;

/** Shows people which evidence is in the repository, and lets a lead catch up on the rest. */
@Service
public final class EvidenceNotes {
  private final Database database;
  private final Decisions decisions;
  private final Ledger ledger;
  private final NotePushes pushes;

  @Inject
  EvidenceNotes(Database database, Decisions decisions, Ledger ledger, NotePushes pushes) {
    this.database = database;
    this.decisions = decisions;
    this.ledger = ledger;
    this.pushes = pushes;
  }

  public NotesView list(Caller caller, String team) {
    return database.call(caller.organisation(), tx -> view(tx, Access.team(tx, caller, team)));
  }

  /** Empty unless the task is merged, in a repository that takes notes. */
  public Optional<Note> ofTask(Caller caller, String teamName, String task) {
    return database.call(
        caller.organisation(),
        tx -> {
          TeamId team = Access.team(tx, caller, teamName);
          return new NoteRows(tx, team)
              .list(Access.row(tx, team).policy(), task).stream()
                  .findFirst()
                  .map(row -> note(tx, team, row));
        });
  }

  /** Queues the notes that are not stored or, with {@code all}, those too. */
  public NotesView push(Caller caller, String teamName, boolean all) {
    return database.call(
        caller.organisation(),
        tx -> {
          LockedTeam team = decisions.lock(tx, caller, teamName);
          team.require(caller.actor(), new Act.Direct(Subject.TEAM));
          if (team.policy().repositories().stream().noneMatch(RepositorySpec::evidenceNotes)) {
            throw Refusal.refused(
                "notes-off",
                "No repository of the team stores evidence as git notes.",
                "Set `evidence_notes: true` for one in the team file, and apply it.");
          }
          pushes.queue(
              team,
              new NoteRows(tx, team.id())
                  .list(team.policy(), null).stream()
                      .filter(row -> all || row.state() != State.STORED)
                      .map(Row::task)
                      .toList());
          return view(tx, team.id());
        });
  }

  private NotesView view(Tx tx, TeamId team) {
    TeamSpec policy = Access.row(tx, team).policy();
    List<Row> rows = new NoteRows(tx, team).list(policy, null);
    List<Note> open =
        rows.stream()
            .filter(row -> row.state() != State.STORED)
            .map(row -> note(tx, team, row))
            .toList();
    return new NotesView(
        policy.repositories().stream()
            .filter(RepositorySpec::evidenceNotes)
            .map(RepositorySpec::name)
            .toList(),
        rows.size() - open.size(),
        open);
  }

  private Note note(Tx tx, TeamId team, Row row) {
    String problem =
        row.state() == State.FAILED
            ? ledger.chain(tx, team, Chains.task(row.task())).reversed().stream()
                .filter(entry -> entry.kind().equals(NotePushes.FAILED))
                .findFirst()
                .map(entry -> entry.texts().get("reason"))
                .orElse(null)
            : null;
    return new Note(row.task(), row.repository(), row.state(), problem);
  }
}
