package org.countersign.app.people;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import org.countersign.app.authority.Halts;
import org.countersign.app.task.Services;
import org.countersign.app.task.Steering;
import org.countersign.app.task.Submissions;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.Teams;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamRolesTest {
  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.apply();
  }

  @Test
  void aMemberSubmitsAndSteersTheirOwnTasksAlone() {
    Caller member = team.join(TeamRole.MEMBER);
    String others = team.submit(TestTeam.BRIEF);
    Steering steering = get(Steering.class);

    refuses("role-missing", () -> steering.cancel(member, team.name, others));
    steering.cancel(team.first, team.name, others);
    refuses("role-missing", () -> steering.retry(member, team.name, others));
    String own = get(Submissions.class).submit(member, team.name, TestTeam.BRIEF, "brief.md").id();
    steering.cancel(member, team.name, own);
    steering.retry(member, team.name, own);
    team.drain(own);
    refuses("role-missing", () -> team.approve(member, own));
    team.approve(team.first, own);
    team.merged(own);
  }

  @Test
  void anAuditorReadsEveryTeamUntilTheRoleIsTakenAndAnAdminReadsNone() {
    Caller person = Services.newPerson(team.first.organisation(), false);
    Consumer<OrganisationRole> give =
        role -> get(Roles.class).set(team.first, person.person().toString(), Set.of(role));
    String id = team.submit(TestTeam.BRIEF);

    give.accept(OrganisationRole.AUDITOR);

    assertThat(get(Teams.class).list(person)).hasSize(1);
    assertThat(get(Tasks.class).get(person, team.name, id).id()).isEqualTo(id);
    refuses(
        "role-missing",
        () -> get(Submissions.class).submit(person, team.name, TestTeam.BRIEF, "brief.md"));
    refuses(
        "role-missing",
        () -> get(Halts.class).raise(person, team.name, Halt.Scope.ORGANISATION, null, "Why."));

    give.accept(OrganisationRole.ADMIN);

    assertThat(get(Teams.class).list(person)).isEmpty();
    refuses("team-unknown", () -> get(Tasks.class).get(person, team.name, id));
  }
}
