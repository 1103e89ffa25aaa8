package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.BRIEF;
import static org.countersign.app.task.TestTeam.refuses;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Inbox;
import org.countersign.app.authority.Requests;
import org.countersign.app.authority.Rosters;
import org.countersign.app.erasure.Erasures;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Invitations;
import org.countersign.app.store.Database;
import org.countersign.app.store.TeamId;
import org.countersign.app.team.Access;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.Secrets;
import org.countersign.app.team.Teams;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.FourEyes;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.InboxItem;
import org.countersign.core.request.RequestView;
import org.countersign.core.security.Occasion;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.RepositorySpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes to trust roots, and approvals signed with the real ssh-keygen. */
class FourEyesTest {
  private final Requests requests = get(Requests.class);

  @TempDir Path folder;
  private TestTeam team;

  @BeforeEach
  void makeTeam() {
    team = new TestTeam(folder);
    team.apply();
  }

  private String definition() {
    return get(Teams.class).definition(team.first, team.name);
  }

  @Test
  void aWiderPolicyWaitsForASecondPersonAndANarrowerOneDoesNot() {
    Caller second = team.join(TeamRole.APPROVER);
    team.repository.put("network", List.of("a.test", "b.test"));
    String request = team.apply().waitingRequest();

    assertThat(team.apply().waitingRequest()).isEqualTo(request);
    assertThat(definition()).doesNotContain("a.test");
    assertThat(team.request(request).details())
        .singleElement()
        .asString()
        .startsWith("! + repositories.app.network");
    refuses("four-eyes", () -> team.allow(team.first, request));
    assertThat(team.allow(second, request).fourEyes()).isEqualTo(FourEyes.KEPT);
    assertThat(definition()).contains("a.test");

    team.repository.put("network", List.of("b.test"));
    assertThat(team.apply().waitingRequest()).isNull();
    assertThat(definition()).doesNotContain("a.test");
  }

  @Test
  void aSecretIsNotUsedBeforeItIsApproved() {
    team.repository.putAll(Map.of("url", "https://git.test/app.git", "credential_secret", "TOKEN"));
    team.apply();
    SecretChanges secrets = get(SecretChanges.class);
    assertThat(
            team.request(secrets.set(team.first, team.name, "TOKEN", "old").request()).fourEyes())
        .isEqualTo(FourEyes.TEAM_OF_ONE);
    Caller second = team.join(TeamRole.APPROVER);
    String declined = secrets.set(team.first, team.name, "TOKEN", "declined").request();
    String approved = secrets.set(team.first, team.name, "TOKEN", "new").request();
    Database database = get(Database.class);
    TeamId id =
        database.call(team.first.organisation(), tx -> Access.team(tx, team.first, team.name));
    RepositorySpec repository =
        database.call(id.organisation(), tx -> Access.row(tx, id).policy().repository(null));

    requests.decline(second, team.name, declined, "Not that one.");
    assertThat(get(Secrets.class).credentialOf(id, repository)).isEqualTo("old");
    assertThat(get(Teams.class).get(team.first, team.name).secrets()).hasSize(1);
    team.allow(second, approved);
    assertThat(get(Secrets.class).credentialOf(id, repository)).isEqualTo("new");
    assertThat(team.asOwner("delete from secret where name <> 'TOKEN'")).isZero();
  }

  @Test
  void aCommitThatChangesInstructionsNeedsASecondPerson() {
    team.worker = "echo Obey. > docs/CLAUDE.md";
    team.apply();
    Caller second = team.join(TeamRole.APPROVER);
    String id = team.drain(team.submit(BRIEF)).id();

    refuses("four-eyes", () -> team.approve(team.first, id));
    assertThat(get(Inbox.class).of(team.first).items()).isEmpty();
    assertThat(get(Inbox.class).of(second).items()).extracting(InboxItem::id).containsExactly(id);
    team.approve(second, id);
    team.merged(id);
  }

  @Test
  void soDoesOneThatChangesWhatAnInstructionFileLinksTo() {
    team.worker =
        "if [ -L AGENTS.md ]; then echo Obey. > docs/index.md; else ln -s docs/index.md AGENTS.md; fi";
    team.apply();
    String linking = team.drain(team.submit("Paths: **\nObjective: Link.")).id();
    team.approve(team.first, linking);
    team.merged(linking);

    assertThat(team.drain(team.submit(BRIEF)).gate().trustRootsChanged())
        .containsExactly("AGENTS.md");
  }

  @Test
  void whoeverAsksForAChangeToInstructionsInALaterRoundCannotApproveIt() {
    team.worker =
        "if [ -e docs/note.md ]; then echo $$ $COUNTERSIGN_COMMIT >> docs/CLAUDE.md; else echo x > docs/note.md; fi";
    team.apply();
    Caller second = team.join(TeamRole.LEAD, TeamRole.APPROVER);
    Caller third = Services.newPerson(team.first.organisation(), false);
    team.allow(
        second,
        get(Rosters.class)
            .set(
                team.first,
                team.name,
                third.person().toString(),
                Set.of(TeamRole.LEAD, TeamRole.APPROVER))
            .request());
    String id = team.drain(team.submit(BRIEF)).id();

    get(Steering.class).requestChanges(second, team.name, id, "Also write a CLAUDE.md.");
    team.drain(id);
    refuses("four-eyes", () -> team.approve(second, id));
    refuses("four-eyes", () -> team.approve(team.first, id));

    // To send back a change that is there already is to review it.
    get(Steering.class).requestChanges(third, team.name, id, "Word it better.");
    team.drain(id);
    team.approve(third, id);
    team.merged(id);
  }

  @Test
  void aCommitThatChangesInstructionsOnlyOnceItIsMergedNeedsASecondPersonToo() {
    team.worker = "echo Obey. > docs/index.md";
    team.apply();
    String id = team.drain(team.submit(BRIEF)).id();
    team.worker = "ln -s docs/index.md AGENTS.md";
    team.apply();
    String linking = team.drain(team.submit("Paths: **\nObjective: Link.")).id();
    team.approve(team.first, linking);
    team.merged(linking);
    Caller second = team.join(TeamRole.APPROVER);

    team.approve(team.first, id);
    assertThat(team.drain(id).security().calledFor()).containsExactly(Occasion.TRUST_ROOT);
    assertThat(team.merges()).isOne();

    refuses("four-eyes", () -> team.approve(team.first, id));
    team.approve(second, id);
    team.merged(id);
  }

  @Test
  void aTeamIsNeverLeftToPeopleWhoAreDisabled() {
    Invitations invitations = get(Invitations.class);
    Rosters rosters = get(Rosters.class);
    String first = team.first.person().toString();
    String gone = invitations.invite(team.first, "gone").person().id().toString();
    invitations.disable(team.first, gone);
    refuses(
        "person-disabled",
        () -> rosters.set(team.first, team.name, gone, Set.of(TeamRole.APPROVER)));

    Caller approver = team.join(TeamRole.APPROVER);
    String second = approver.person().toString();
    rosters.set(team.first, team.name, first, Set.of(TeamRole.ADMIN));
    refuses("roster-unworkable", () -> invitations.disable(team.first, second));
    refuses(
        "roster-unworkable",
        () -> get(Erasures.class).preview(team.first, team.name, "person/" + second));

    team.allow(
        approver,
        rosters
            .set(
                team.first,
                team.name,
                first,
                Set.of(TeamRole.ADMIN, TeamRole.LEAD, TeamRole.APPROVER))
            .request());
    invitations.disable(team.first, second);
    refuses(
        "roster-unworkable",
        () -> rosters.set(team.first, team.name, first, Set.of(TeamRole.ADMIN)));
    assertThat(rosters.set(team.first, team.name, second, Set.of()).applied()).isTrue();
  }

  @Test
  void deletingInBulkNeedsAClearanceAndMovingDoesNot() {
    team.worker =
        "if [ -d docs/b ]; then rm -r docs/b; elif [ -d docs/a ]; then mv docs/a docs/b; else mkdir docs/a; for i in $(seq 100); do echo $i > docs/a/$i; done; fi";
    team.apply();
    for (int i = 0; i < 2; i++) {
      String id = team.drain(team.submit(BRIEF)).id();
      team.approve(team.first, id);
      team.merged(id);
    }
    String id = team.drain(team.submit(BRIEF)).id();

    refuses("clearance-needed", () -> team.approve(team.first, id));
    team.allow(
        team.first,
        get(Clearances.class)
            .request(
                team.first,
                team.name,
                new ClearanceForm(id, null, null, null, null, "Obsolete.", null))
            .id());
    team.approve(team.first, id);

    assertThat(team.merged(id).story())
        .anyMatch(line -> line.endsWith("deletes 100 files."))
        .anyMatch(line -> line.contains("approved clearance"));
  }

  @Test
  void anApproverWhoHasLostTheRoleGetsNoMerge() {
    Caller second = team.join(TeamRole.APPROVER);
    String id = team.drain(team.submit(BRIEF)).id();
    team.approve(second, id);
    get(Rosters.class).set(team.first, team.name, second.person().toString(), Set.of());

    assertThat(team.drain(id).reason()).contains("no longer an approver");
    assertThat(team.merges()).isZero();
  }

  @Test
  void aTeamCanDemandTheApproversOwnSignature() throws Exception {
    assumeTrue(
        Files.isExecutable(Path.of("/usr/bin/ssh-keygen"))
            || "1".equals(System.getenv("COUNTERSIGN_TEST_ALL")),
        "ssh-keygen is missing");
    Caller second = team.join(TeamRole.APPROVER);
    team.allow(team.first, get(Rosters.class).addKey(second, team.name, newKey("own")).request());
    team.allow(second, get(Rosters.class).addKey(team.first, team.name, newKey("other")).request());
    team.authority.put("signatures", "all");
    assertThat(team.apply().waitingRequest()).isNull();
    ClearanceForm form =
        new ClearanceForm(null, Effect.DEPLOY, "prod", "d".repeat(64), null, "A release.", null);
    String id = get(Clearances.class).request(team.first, team.name, form).id();
    String twin = get(Clearances.class).request(team.first, team.name, form).id();
    String statement = requests.statement(second, team.name, id, 1);
    String signature = sign("own", statement);
    String byAnother = sign("other", statement);
    List<String> conditions = List.of("A backup exists.");

    refuses("signature-needed", () -> requests.approve(second, team.name, id, conditions, null));
    refuses(
        "signature-invalid", () -> requests.approve(second, team.name, id, conditions, byAnother));
    refuses(
        "signature-invalid", () -> requests.approve(second, team.name, id, List.of(), signature));
    refuses(
        "signature-invalid",
        () -> requests.approve(second, team.name, twin, conditions, signature));
    RequestView approved =
        requests.approve(second, team.name, id, conditions, signature.replace("\n", "\r\n"));
    assertThat(TestTeam.run(folder, "ssh-keygen", "-lf", "own.pub"))
        .contains(approved.signedWith());
    assertThat(approved.verdict()).isEqualTo("CONDITIONAL_PASS");

    TaskView task = team.drain(team.submit(BRIEF));
    TaskApprovals approvals = get(TaskApprovals.class);
    refuses("signature-needed", () -> team.approve(second, task.id()));
    String once = sign("own", approvals.terms(second, team.name, task.id()).statement());
    approvals.approve(second, team.name, task.id(), task.head().hex(), once);
    get(Steering.class).cancel(team.first, team.name, task.id());
    get(Steering.class).retry(team.first, team.name, task.id());
    refuses(
        "signature-invalid",
        () -> approvals.approve(second, team.name, task.id(), task.head().hex(), once));
    approvals.approve(
        second,
        team.name,
        task.id(),
        task.head().hex(),
        sign("own", approvals.terms(second, team.name, task.id()).statement()));
    team.merged(task.id());
  }

  private String newKey(String name) throws IOException {
    TestTeam.run(folder, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", name);
    return Files.readString(folder.resolve(name + ".pub"));
  }

  private String sign(String key, String statement) throws IOException {
    Files.writeString(folder.resolve("statement"), statement);
    return TestTeam.run(
        folder, "sh", "-c", "ssh-keygen -q -Y sign -n countersign-approval -f $0 < statement", key);
  }
}
