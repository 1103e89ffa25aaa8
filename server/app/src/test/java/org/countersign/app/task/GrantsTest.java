package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Grants;
import org.countersign.app.authority.Requests;
import org.countersign.app.jobs.Job;
import org.countersign.app.ledger.Ledger;
import org.countersign.app.ledger.RecordedEntry;
import org.countersign.app.store.Database;
import org.countersign.app.team.Access;
import org.countersign.app.threat.ThreatChanges;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.Halt;
import org.countersign.core.ledger.Chains;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.GrantForm;
import org.countersign.core.request.HaltView;
import org.countersign.core.request.RequestView;
import org.countersign.core.request.WaiverForm;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.threat.ThreatChange;
import org.countersign.core.threat.ThreatSettings;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrantsTest {
  private static final String BRIEF = "Repository: owner/app\nPaths: **\nObjective: Write a note.";

  @TempDir Path folder;
  private TestTeam holder;
  private TestTeam owner;

  @BeforeEach
  void makeTeams() {
    holder = new TestTeam(folder);
    owner = new TestTeam(folder, "owner", Services.newPerson(holder.first.organisation(), true));
    owner.repository.put("gate", "grep -q plum private.txt");
    owner.repository.put("gate_files", List.of("docs/check.sh"));
    holder.apply();
    owner.apply();
  }

  private String grant(boolean write) {
    return owner
        .allow(
            owner.first,
            get(Grants.class)
                .request(
                    owner.first,
                    owner.name,
                    new GrantForm(
                        holder.name,
                        null,
                        List.of("docs/**"),
                        write,
                        null,
                        1,
                        "They keep the docs.",
                        null))
                .id())
        .id();
  }

  @ParameterizedTest
  @CsvSource({"db.test, true", "elsewhere.test, false"})
  void aServiceInTheOwnersCeilingIsTheOwnersWhateverTheHolderCallsItsOwn(
      String host, boolean given) {
    owner.teamKeys.putAll(
        Map.of(
            "services",
            List.of(Map.of("name", "db", "host", "db.test", "port", 5432)),
            "ceiling",
            Map.of("services", List.of("db"))));
    owner.repository.put("services", List.of("db"));
    holder.teamKeys.put("services", List.of(Map.of("name", "db", "host", host, "port", 5432)));
    holder.workerKeys.put("sandbox", Map.of("services", List.of("db")));
    owner.apply();
    holder.apply();
    grant(true);

    String id = holder.submit(BRIEF);
    holder.step();

    assertThat(holder.task(id).runs().getFirst().sandbox().services()).hasSize(given ? 1 : 0);
  }

  private String cleared() {
    String id = holder.drain(holder.submit(BRIEF)).id();
    refuses("clearance-needed", () -> holder.approve(holder.first, id));
    String clearance =
        get(Clearances.class)
            .request(
                holder.first,
                holder.name,
                new ClearanceForm(id, null, null, null, null, "It is ready.", null))
            .id();
    refuses("instrument-pending", () -> holder.approve(holder.first, id));
    holder.allow(holder.first, clearance);
    return id;
  }

  @Test
  void botsSeeAndChangeOnlyTheGrantedPaths() {
    String probe =
        "find . -type f -not -path './.git/*'; git cat-file --batch-all-objects --batch; ";
    holder.worker = probe + "echo x > docs/note.md; echo stolen > private.txt";
    holder.reviewer = "ls -R $COUNTERSIGN_BASE; " + TestTeam.APPROVE;
    holder.apply();
    refuses("grant-needed", () -> holder.submit(BRIEF));
    String grant = grant(true);
    String id = cleared();
    holder.approve(holder.first, id);
    holder.merged(id);

    assertThat(get(Tasks.class).logs(holder.first, holder.name, id, 0).toString())
        .contains("index.md")
        .doesNotContain("plum", "./private.txt", "\nprivate.txt");
    assertThat(holder.task(id).flags().toString()).contains("private.txt");
    assertThat(owner.remoteGit("diff", "--name-only", "main^", "main")).isEqualTo("docs/note.md");
    assertThat(holder.merges()).isZero();
    assertThat(
            get(Database.class)
                .<List<RecordedEntry>>call(
                    owner.first.organisation(),
                    tx ->
                        get(Ledger.class)
                            .chain(tx, Access.team(tx, owner.first, owner.name), Chains.AUTHORITY)))
        .extracting(RecordedEntry::kind)
        .endsWith("grant-used", "grant-merge-authorised");
    assertThat(get(Grants.class).held(holder.first, holder.name).requests())
        .extracting(RequestView::id)
        .containsExactly(grant);
    refuses("instrument-spent", () -> holder.submit(BRIEF));
    refuses("instrument-foreign", () -> holder.request(grant));
  }

  @Test
  void aGrantToReadTakesNoBriefThatWrites() {
    grant(false);
    refuses("instrument-mismatch", () -> holder.submit(BRIEF));
    holder.worker = "cat docs/index.md";
    holder.apply();
    assertThat(
            holder
                .drain(holder.submit("Repository: owner/app\nClass: analysis\nObjective: Read."))
                .state())
        .isEqualTo(TaskState.READY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo x > docs/AGENTS.md",
        "echo x > docs/check.sh",
        "ln -sfn ../../out docs/link",
        "ln -sfn ../private.txt docs/link"
      })
  void noGrantCoversTheOwnersJudgesOrALinkOut(String worker) {
    holder.worker = worker;
    holder.apply();
    grant(true);
    TaskView task = holder.drain(holder.submit(BRIEF));
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.gate().green()).isFalse();
    assertThat(task.waivable()).isNull();
  }

  @Test
  void aRevokedGrantStopsTheTaskAtTheGate() {
    String grant = grant(true);
    String id = holder.submit(BRIEF);
    holder.step();
    get(Requests.class).revoke(owner.first, owner.name, grant, "No longer.");
    assertThat(holder.drain(id).reason()).contains(grant, "revoked");
    assertThat(holder.kinds(id)).doesNotContain("gate");
  }

  @Test
  void aRevokedGrantStopsTheMerge() {
    String grant = grant(true);
    String id = cleared();
    holder.approve(holder.first, id);
    get(Requests.class).revoke(owner.first, owner.name, grant, "No longer.");
    assertThat(holder.drain(id).reason()).contains(grant, "revoked");
    assertThat(owner.merges()).isZero();
  }

  @Test
  void theOwnersHaltStopsTheHoldersTask() {
    grant(true);
    String id = cleared();
    HaltView halt = owner.halt(Halt.Scope.REPOSITORY, "app");
    assertThat(holder.task(id).state()).isEqualTo(TaskState.HALTED);
    refuses("halted", () -> holder.approve(holder.first, id));
    owner.retract(halt);
    holder.approve(holder.first, id);
    holder.merged(id);
  }

  @Test
  void theHolderCannotWaiveTheOwnersGate() {
    owner.repository.put("gate", "test ! -e docs/note.md");
    owner.apply();
    grant(true);
    TaskView task = holder.drain(holder.submit(BRIEF));
    WaiverForm form =
        new WaiverForm(
            Check.GATE_COMMAND, null, task.id(), null, null, null, null, "It is red.", "OPS-1");

    refuses("not-waivable", () -> get(Waivers.class).request(holder.first, holder.name, form));
    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.waivable()).isNull();
  }

  @Test
  void theHolderCannotWaiveTheCheckOfNewDependencies() {
    get(ThreatChanges.class).apply(holder.first, ThreatChange.of(ThreatSettings.Mode.BUNDLES));
    holder.worker = "echo pad==1.0 > docs/requirements.txt";
    holder.apply();
    grant(true);

    TaskView task = holder.drain(holder.submit(BRIEF));

    WaiverForm form =
        new WaiverForm(
            Check.THREAT_SNAPSHOT, null, task.id(), null, null, null, null, "It is red.", "OPS-1");
    refuses("not-waivable", () -> get(Waivers.class).request(holder.first, holder.name, form));
    assertThat(task.reason()).contains("no snapshot");
    assertThat(task.waivable()).isNull();
  }

  @Test
  void aClearanceThatAPersonHasSpentClearsNoMerge() {
    grant(true);
    String id = cleared();
    String clearance =
        get(Requests.class)
            .list(holder.first, holder.name, null, true, 1)
            .requests()
            .getFirst()
            .id();
    get(Clearances.class)
        .use(holder.first, holder.name, clearance, Effect.MERGE, id, holder.task(id).head().hex());

    refuses("instrument-spent", () -> holder.approve(holder.first, id));
  }

  @Test
  void aRowThatClaimsAnAuthorisedMergeOpensNoOtherPaths() {
    holder.worker = "cat private.txt; echo x > docs/note.md";
    holder.apply();
    grant(true);
    String id = holder.submit(BRIEF);
    holder.claimAuthorisedMerge(id);

    assertThat(holder.drain(id).reason()).contains("changed outside the server");
    assertThat(holder.task(id).runs()).isEmpty();
  }

  @Test
  void theOwnersBrokenLedgerKeepsNoHaltFromTheHolder() {
    grant(true);
    holder.submit(BRIEF);
    String own = holder.submit(TestTeam.BRIEF);
    owner.refileFirstEntry("elsewhere");

    assertThat(holder.halt(Halt.Scope.TEAM, null).tasks()).contains(own);
  }

  @Test
  void aHeadOutsideTheGrantsPathsStopsAtTheGate() {
    grant(true);
    String id = holder.submit(BRIEF);
    holder.step();
    swapHeadForOneOutside(id);

    assertThat(holder.drain(id).reason()).contains("other paths than", "private.txt");
    assertThat(holder.kinds(id)).doesNotContain("gate");
  }

  @Test
  void aHeadOutsideTheGrantsPathsStopsAtTheMerge() {
    grant(true);
    String id = cleared();
    holder.approve(holder.first, id);
    swapHeadForOneOutside(id);

    assertThat(holder.drain(id).reason()).contains("other paths than", "private.txt");
    assertThat(owner.merges()).isZero();
  }

  /** A workspace drops such a change, so it takes the owner's own bot, and an edited row. */
  private void swapHeadForOneOutside(String id) {
    List<Job> waiting = holder.takeJobs();
    owner.worker = "echo more >> private.txt";
    owner.apply();
    String own = owner.submit("Paths: **\nObjective: Add a line.");
    owner.step();
    holder.editProgress(id, holder.task(id).head().hex(), owner.task(own).head().hex());
    waiting.forEach(get(TaskJobs.class)::perform);
  }
}
