package org.countersign.app.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.core.task.RunView.Kind.WORKER;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.authority.Grants;
import org.countersign.app.people.Caller;
import org.countersign.app.store.Database;
import org.countersign.app.task.Services;
import org.countersign.app.task.Steering;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Access;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.GrantForm;
import org.countersign.core.sandbox.StorageView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StorageTest {
  private static final String COUNT =
      "echo run >> $COUNTERSIGN_STORAGE/runs; echo kept $(wc -l < $COUNTERSIGN_STORAGE/runs) | tee docs/note.md; ";
  private static final String NONE =
      "test ! -e /countersign/storage -a -z \"$COUNTERSIGN_STORAGE\"";
  private final TeamSandboxes sandboxes = get(TeamSandboxes.class);

  @TempDir Path folder;
  private TestTeam team;

  @BeforeEach
  void makeTeam() {
    team = new TestTeam(folder);
    team.worker = COUNT;
    team.workerKeys.put("sandbox", Map.of("storage", "own"));
  }

  private String workOnce(String brief) {
    String id = team.submit(brief);
    team.step();
    get(Steering.class).cancel(team.first, team.name, id);
    team.takeJobs();
    return team.log(id, WORKER) + team.task(id).flags();
  }

  private List<StorageView> kept() {
    return sandboxes.storage(team.first, team.name).storage();
  }

  @Test
  void aBotsOwnOutlivesItsTasksUntilALeadClearsIt() {
    team.reviewer = NONE + " && " + TestTeam.APPROVE;
    team.repository.put("gate", NONE);
    team.apply();
    StorageView.Choice coder = new StorageView.Choice("Coder", null, null);

    team.ready(TestTeam.BRIEF);
    assertThat(workOnce(TestTeam.BRIEF)).contains("kept 2");
    assertThat(kept())
        .extracting(StorageView::name, StorageView::repository, StorageView::bytes)
        .containsExactly(tuple("coder", "app", 8L));

    Caller approver = team.join(TeamRole.APPROVER);
    assertThatThrownBy(() -> sandboxes.clear(approver, team.name, coder))
        .hasMessageContaining("lead");
    sandboxes.clear(team.first, team.name, coder);

    refuses("storage-unknown", () -> sandboxes.clear(team.first, team.name, coder));
    assertThat(workOnce(TestTeam.BRIEF)).contains("kept 1");
    assertThat(
            team.asOwner(
                "update ledger_entry set chain = chain where organisation_id = ? and chain = 'storage'",
                team.first.organisation()))
        .isOne();
  }

  @Test
  void aSharedOneBelongsToItsTaskAndEndsWithIt() {
    team.workerKeys.put("sandbox", Map.of("storage", Map.of("shared", "notes")));
    team.repository.put("gate", "grep 'kept 2' docs/note.md");
    team.apply();

    String id = team.ready(TestTeam.BRIEF);
    assertThat(workOnce(TestTeam.BRIEF)).contains("kept 1");
    assertThat(onDisk()).hasSize(1);
    assertThat(kept())
        .extracting(StorageView::name, StorageView::task)
        .containsExactly(tuple("notes", id));

    team.approve(team.first, id);
    team.merged(id);
    assertThat(onDisk()).isEmpty();
  }

  private List<KeptFolders.About> onDisk() {
    return get(Database.class)
        .call(
            team.first.organisation(),
            tx -> get(KeptFolders.class).list(tx, Access.team(tx, team.first, team.name).team()));
  }

  @Test
  void whatHasGrownTooLargeIsNotKept() {
    team.workerKeys.put("sandbox", Map.of("storage", Map.of("size", "1KiB")));
    team.worker =
        COUNT
            + "if grep -q grow $COUNTERSIGN_BRIEF; then truncate -s 2K $COUNTERSIGN_STORAGE/large; fi";
    team.apply();

    workOnce(TestTeam.BRIEF);
    assertThat(workOnce(TestTeam.BRIEF + " And grow."))
        .contains("kept 2", "was not kept: it holds 2 KiB, and its size is 1 KiB");
    assertThat(workOnce(TestTeam.BRIEF)).contains("kept 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"deny_read: private.txt", "read: docs/", "storage: 2B"})
  void itIsWithheldUnderACeilingThatItWasNotWrittenUnder(String bound) {
    team.worker = NONE + " && echo has none || " + COUNT;
    team.apply();

    assertThat(workOnce(TestTeam.BRIEF)).contains("kept 1");
    assertThat(workOnce(TestTeam.BRIEF + "\nSandbox ceiling: " + bound))
        .contains("has none", "Kept storage is withheld");
  }

  @Test
  void itIsWithheldUnderAGrantWhereTheOwnersCeilingHolds() {
    TestTeam owner =
        new TestTeam(folder, "owner", Services.newPerson(team.first.organisation(), true));
    owner.teamKeys.put("ceiling", Map.of("deny_read", List.of("private.txt")));
    owner.apply();
    team.worker = NONE + " && echo has none; cat private.txt docs/index.md";
    team.apply();
    GrantForm form =
        new GrantForm(team.name, null, List.of("**"), true, null, 1, "They keep the docs.", null);
    owner.allow(owner.first, get(Grants.class).request(owner.first, owner.name, form).id());

    assertThat(workOnce("Repository: owner/app\n" + TestTeam.BRIEF))
        .contains("has none", "under a grant", "\none\n")
        .doesNotContain("plum");
  }
}
