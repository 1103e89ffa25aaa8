package org.countersign.app.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.time.Duration;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.app.team.Teams;
import org.countersign.core.Json;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.evidence.EvidenceVerifier;
import org.countersign.core.request.HaltView;
import org.countersign.core.signature.VerifierKey;
import org.countersign.core.task.NotesView;
import org.countersign.core.task.NotesView.State;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class EvidenceNotesTest {
  private final EvidenceNotes notes = get(EvidenceNotes.class);
  @TempDir Path folder;
  private TestTeam team;

  @BeforeEach
  void makeTeam() {
    team = new TestTeam(folder);
  }

  @Test
  void nothingIsPushedUntilTheTeamAsksAndThenEarlierTasksAreCaughtUp() {
    team.apply();
    String task = merge();
    pushDue();
    assertThat(team.remoteGit("for-each-ref", "refs/notes")).isEmpty();
    assertThat(notes.ofTask(team.first, team.name, task)).isEmpty();
    refuses("notes-off", () -> notes.push(team.first, team.name, false));

    takeNotes(true);
    assertThat(note(task).state()).isEqualTo(State.NONE);
    notes.push(team.first, team.name, false);
    takeNotes(false);
    pushDue();
    assertThat(team.remoteGit("for-each-ref", "refs/notes")).isEmpty();

    takeNotes(true);
    notes.push(team.first, team.name, false);
    HaltView halt = team.halt(Halt.Scope.REPOSITORY, "app");
    pushDue();
    assertThat(note(task).state()).isEqualTo(State.FAILED);
    assertThat(team.remoteGit("for-each-ref", "refs/notes")).isEmpty();
    team.retract(halt);
    notes.push(team.first, team.name, false);
    pushDue();
    assertThat(notes.list(team.first, team.name).stored()).isOne();
    assertThat(stored(task).has("cosignatures")).isFalse();

    team.asOwner(
        "insert into cosignature values (?, ?, 'peer', 'key', ?, ?, now())",
        id().organisation(),
        id().team(),
        Long.parseLong(stored(task).get("checkpoint").asString().lines().toList().get(1)),
        stored(task).get("checkpoint").asString());
    pushDue();
    pushDue();
    team.asOwner(
        "insert into cosignature select organisation_id, team_id, peer, 'rotated', size, note, now() from cosignature where team_id = ?",
        id().team());
    pushDue();
    assertThat(stored(task).get("cosignatures")).hasSize(1);
    assertThat(team.kinds(task)).filteredOn("note-stored"::equals).hasSize(2);

    Caller approver = team.join(TeamRole.APPROVER);
    assertThat(notes.list(approver, team.name).open()).isEmpty();
    refuses("role-missing", () -> notes.push(approver, team.name, true));
  }

  @Test
  void aNoteThatFailsLeavesTheMergeAndIsShownAndTriedAgain() {
    team.repository.put("deliver", "branch");
    takeNotes(true);
    String task = merge();
    assertThat(note(task).state()).isEqualTo(State.WAITING);
    team.remoteGit("update-ref", "refs/notes/countersign/other", "main");
    pushDue();
    later(Duration.ofMinutes(1));
    assertThat(team.task(task).state()).isEqualTo(TaskState.MERGED);
    assertThat(note(task).problem()).contains("refs/notes/countersign/other");
    assertThat(team.kinds(task)).containsOnlyOnce("note-failed");

    team.remoteGit("update-ref", "-d", "refs/notes/countersign/other");
    later(Duration.ofMinutes(5));
    assertThat(note(task).state()).isEqualTo(State.STORED);
    JsonNode statement = Json.MAPPER.readTree(stored(task).at("/statement/payload").binaryValue());
    assertThat(statement.at("/predicate/people").findValues("name")).isEmpty();
    team.merged(task);
  }

  private void takeNotes(boolean on) {
    team.repository.put("evidence_notes", on);
    team.apply();
  }

  private String merge() {
    String task = team.ready(TestTeam.BRIEF);
    team.approve(team.first, task);
    team.merged(task);
    return task;
  }

  /** Requires that git finds the note, and that it proves its commit. */
  private JsonNode stored(String task) {
    var commit = team.task(task).delivery().commit();
    String note = team.remoteGit("notes", "--ref=countersign", "show", commit.hex());
    VerifierKey key = VerifierKey.parse(get(Teams.class).ledgerKey(team.first, team.name));
    assertThat(EvidenceVerifier.verify(note.getBytes(UTF_8), key).commit()).isEqualTo(commit);
    return Json.MAPPER.readTree(note);
  }

  private NotesView.Note note(String task) {
    return notes.ofTask(team.first, team.name, task).orElseThrow();
  }

  private void later(Duration time) {
    TestClock.advance(Thread.currentThread(), time);
    try {
      pushDue();
    } finally {
      TestClock.advance(Thread.currentThread(), time.negated());
    }
  }

  private void pushDue() {
    get(Database.class).call(id().organisation(), NoteRows::teams).stream()
        .filter(id()::equals)
        .forEach(get(NotePushes.class)::pushDue);
  }

  private TeamId id() {
    return get(Database.class)
        .call(team.first.organisation(), tx -> Access.team(tx, team.first, team.name));
  }
}
