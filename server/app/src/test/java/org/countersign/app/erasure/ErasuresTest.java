package org.countersign.app.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.countersign.app.audit.Proofs;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TaskCommits;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.Request;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.browse.Erasure;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.HaltView;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ErasuresTest {
  private static final String WORD = "Zwiebelkuchen";

  @TempDir Path folder;

  private final Erasures erasures = get(Erasures.class);
  private TestTeam team;

  /** Each bot repeats the brief, which alone has the word, wherever it can. */
  @BeforeEach
  void createTeam() {
    team = new TestTeam(folder);
    String word = "$(grep -o 'Zw[a-z]*' $COUNTERSIGN_BRIEF | head -n 1)";
    team.worker =
        "echo "
            + word
            + " | tee -a docs/note.md; printf '{\"status\":\"done\",\"summary\":\"%s\",\"flags\":[\"%s\"]}' "
            + word
            + " "
            + word
            + " > $COUNTERSIGN_RESULT";
    team.reviewer = TestTeam.APPROVE.replace("A finding.", "'" + word + "'");
    team.apply();
  }

  @Test
  void aTasksTextsAreNowhereAfterwardsAndEveryProofHolds() throws IOException {
    String other = ready("Paths: docs/**\nObjective: Keep Zwetschgen.");
    String task = ready("Paths: docs/**, " + WORD + "\nObjective: Bake " + WORD + ".");
    get(Steering.class).requestChanges(team.first, team.name, task, "More " + WORD);
    team.drain(task);
    team.approve(team.first, task);
    team.merged(task);
    assertThat(tablesWith(WORD)).contains("task", "ledger_text", "run_output");

    clear("task/" + task);
    Erasure done = erase("Task/t2");

    assertThat(tablesWith(WORD)).isEmpty();
    assertThat(count("select count(distinct task_id) from git_pack")).isEqualTo(1);
    assertThat(team.task(other).brief()).contains("Zwetschgen");
    assertThat(get(Tasks.class).logs(team.first, team.name, other, 0).toString())
        .contains("Zwetschgen");
    assertThat(team.steps(task).getLast().index()).isEqualTo(done.entry());
    assertThat(team.request(done.clearance()).state()).isEqualTo(Request.State.SPENT);
    team.merged(task);
    Proofs.hold(team);
    refuses("nothing-to-erase", () -> erase("task/" + task));
    refuses("task-erased", () -> get(TaskCommits.class).diff(team.first, team.name, task));
  }

  @Test
  void anEntryOfATaskTakesItsCopiesAlongOnceTheTaskHasEnded() throws IOException {
    String task = ready(TestTeam.BRIEF);
    get(Steering.class).requestChanges(team.first, team.name, task, "Ask Quittenbaum.");
    String target = "entry/" + team.steps(task).getLast().index();
    team.drain(task);
    refuses("task-open", () -> erase(target));
    get(Steering.class).cancel(team.first, team.name, task);
    assertThat(tablesWith("Quittenbaum")).contains("task", "ledger_text");

    clear(target);
    erase(target);

    assertThat(tablesWith("Quittenbaum")).isEmpty();
    assertThat(team.task(task).brief()).contains("Write a note.");
    assertThat(team.task(task).actions()).isEmpty();
    refuses("task-erased", () -> get(Steering.class).retry(team.first, team.name, task));
    Proofs.hold(team);
  }

  @Test
  void aClearanceCoversOnlyTheTextsThatItWasAskedFor() {
    String task = ready(TestTeam.BRIEF);
    get(Steering.class).cancel(team.first, team.name, task);
    clear("task/" + task);
    get(Steering.class).retry(team.first, team.name, task);
    team.drain(task);
    get(Steering.class).cancel(team.first, team.name, task);

    refuses("clearance-needed", () -> erase("task/" + task));
  }

  @Test
  void itNeedsAnAdminAnApprovedClearanceAndNoHalt() throws IOException {
    Caller second = team.join(TeamRole.APPROVER, TeamRole.LEAD);
    HaltView halt = get(Halts.class).raise(team.first, team.name, Halt.Scope.TEAM, null, WORD);
    String target = "entry/" + halt.raised().entry();
    team.retract(halt);
    String digest = erasures.preview(team.first, team.name, target).digest();

    assertThatThrownBy(() -> erase(target))
        .hasMessageContaining(
            "countersign clearance request --team core --act erase --target "
                + target
                + " --digest "
                + digest);
    String declined = ask(target);
    refuses("instrument-pending", () -> erase(target));
    get(Requests.class).decline(second, team.name, declined, "No.");
    refuses("clearance-needed", () -> erase(target));
    team.allow(second, ask(target));
    refuses("role-missing", () -> erasures.erase(second, team.name, target));
    HaltView again = team.halt(Halt.Scope.TEAM, null);
    refuses("halted", () -> erase(target));
    team.retract(again);
    assertThat(tablesWith(WORD)).containsExactly("ledger_text");

    erase(target);

    assertThat(tablesWith(WORD)).isEmpty();
    Proofs.hold(team);
  }

  @Test
  void aPersonsNameGoesAndWhatTheyApprovedStillVerifies() throws IOException {
    Caller second = team.join(TeamRole.APPROVER, TeamRole.ADMIN);
    team.asOwner("update person set name = 'Quittenbaum' where id = ?", second.person());
    String task = ready(TestTeam.BRIEF);
    team.approve(second, task);
    team.merged(task);
    team.allow(second, ask("person/quittenbaum"));
    refuses("role-missing", () -> erasures.erase(second, team.name, "person/Quittenbaum"));

    assertThat(erase("person/Quittenbaum").target()).isEqualTo("person/" + second.person());

    assertThat(tablesWith("Quittenbaum")).isEmpty();
    team.merged(task);
    Proofs.hold(team);
    refuses("nothing-to-erase", () -> erase("person/" + second.person()));
  }

  @Test
  void whatIsNoTargetIsRefused() {
    for (String typed :
        List.of("", "17", "entry/", "entry/-1", "entry/" + "9".repeat(19), "team/core")) {
      refuses("bad-target", () -> erase(typed));
    }
    refuses("entry-unknown", () -> erase("entry/999"));
    refuses("task-unknown", () -> erase("task/T-9"));
    refuses("person-unknown", () -> erase("person/nobody"));
    refuses("nothing-to-erase", () -> erase("entry/0"));
  }

  private String ready(String brief) {
    String id = team.submit(brief);
    assertThat(team.drain(id).state()).as(team.task(id).reason()).isEqualTo(TaskState.READY);
    return id;
  }

  private Erasure erase(String target) {
    return erasures.erase(team.first, team.name, target);
  }

  private String ask(String target) {
    Erasure preview = erasures.preview(team.first, team.name, target);
    return get(Clearances.class)
        .request(
            team.first,
            team.name,
            new ClearanceForm(
                null, Effect.ERASE, preview.target(), preview.digest(), null, "They asked.", null))
        .id();
  }

  private void clear(String target) {
    team.allow(team.first, ask(target));
  }

  /** Every table of the organisation, so that one which is added later is searched too. */
  private List<String> tablesWith(String word) {
    String hex = HexFormat.of().formatHex(word.getBytes(UTF_8));
    return TestDatabase.database()
        .inDirectory(tx ->
            tx.list(
                "select tablename from pg_tables where schemaname = 'countersign' and tablename not like 'flyway%'",
                row -> row.getString(1)))
        .stream()
        .filter(table ->
            count("select count(*) from %s r where r::text ~* '%s|%s'".formatted(table, word, hex))
                > 0)
        .toList();
  }

  private long count(String sql) {
    return TestDatabase.database()
        .call(team.first.organisation(), tx -> tx.one(sql, row -> row.getLong(1)));
  }
}
