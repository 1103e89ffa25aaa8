package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Grants;
import org.countersign.app.authority.Requests;
import org.countersign.app.forge.GitLabStandIn;
import org.countersign.app.forge.StandIn;
import org.countersign.app.team.SecretChanges;
import org.countersign.core.authority.Halt;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.request.GrantForm;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the timer must keep from a forge. */
class PullRequestsTest {
  @TempDir Path folder;
  @AutoClose private StandIn forge;
  private TestTeam owner;
  private TestTeam other;

  @BeforeEach
  void makeTeams() throws IOException {
    owner = new TestTeam(folder);
    other = new TestTeam(folder, "other", Services.newPerson(owner.first.organisation(), true));
    forge = new GitLabStandIn(folder.resolve("core/remote.git"));
    owner.repository.putAll(
        Map.of("url", forge.url(), "credential_secret", "FORGE", "forge", forge.keys()));
    owner.apply();
    other.apply();
    get(SecretChanges.class).set(owner.first, owner.name, "FORGE", forge.token());
  }

  @Test
  void workWhoseGrantIsRevokedAfterTheApproval() {
    GrantForm form =
        new GrantForm(other.name, null, List.of("docs/**"), true, null, 1, "For docs.", null);
    String grant = get(Grants.class).request(owner.first, owner.name, form).id();
    owner.allow(owner.first, grant);
    String task = other.ready("Repository: core/app\n" + TestTeam.BRIEF);
    ClearanceForm clearance = new ClearanceForm(task, null, null, null, null, "Ready.", null);
    other.allow(
        other.first, get(Clearances.class).request(other.first, other.name, clearance).id());
    other.approve(other.first, task);
    get(Requests.class).revoke(owner.first, owner.name, grant, "No longer.");
    assertThat(other.drain(task).reason()).contains("revoked");

    assertNothingIsPushed();
  }

  @Test
  void workUnderAnOrganisationsHaltThatDidNotReachItsTeam() {
    owner.ready(TestTeam.BRIEF);
    owner.refileFirstEntry("elsewhere");
    assertThat(other.halt(Halt.Scope.ORGANISATION, null).unreached()).containsExactly(owner.name);
    owner.refileFirstEntry("authority");

    assertNothingIsPushed();
  }

  private void assertNothingIsPushed() {
    get(PullRequests.class).visitDue(owner.first.organisation());
    assertThat(owner.remoteGit("branch", "--list", "countersign/*")).isEmpty();
    assertThat(forge.requests).isEmpty();
  }
}
