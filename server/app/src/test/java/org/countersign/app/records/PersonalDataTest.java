package org.countersign.app.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.countersign.app.audit.Proofs;
import org.countersign.app.authority.Clearances;
import org.countersign.app.erasure.Erasures;
import org.countersign.app.people.ApiTokens;
import org.countersign.app.people.Caller;
import org.countersign.app.people.OrganisationRole;
import org.countersign.app.people.Roles;
import org.countersign.app.store.TestDatabase;
import org.countersign.app.task.Services;
import org.countersign.app.task.Submissions;
import org.countersign.app.task.Tasks;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Json;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.browse.Erasure;
import org.countersign.core.request.ClearanceForm;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class PersonalDataTest {
  @TempDir Path folder;

  private TestTeam team;
  private Caller member;

  @BeforeEach
  void createTeam() {
    team = new TestTeam(folder);
    team.apply();
    member = team.join(TeamRole.MEMBER, TeamRole.APPROVER);
    team.asOwner("update person set name = 'Quittenbaum' where id = ?", member.person());
  }

  /** The read record is exported by pages, and a person's row holds their roles. */
  @Test
  void everyTableThatNamesAPersonIsCovered() {
    List<String> tables =
        TestDatabase.database()
            .inDirectory(tx ->
                tx.list(
                    """
                    select distinct table_name from information_schema.columns
                    where table_schema in ('countersign', 'directory') and column_name in ('person_id', 'submitted_by')
                      and table_name not in ('read_record', 'organisation_role', 'first_person')
                    """,
                    row -> row.getString(1)));
    assertThat(PersonalData.ALL.stream().map(PersonalData.Holding::table)).containsAll(tables);
  }

  @Test
  void theExportHasWhatTheyDidAndReadButNoSecret() throws IOException {
    String token =
        get(ApiTokens.class)
            .create(member, new ApiTokens.TokenForm("laptop", null, null, null, null))
            .token();
    String id = get(Submissions.class).submit(member, team.name, TestTeam.BRIEF, "brief.md").id();
    team.submit("Paths: docs/**\nObjective: Somebody else's.");
    get(Tasks.class).logs(member, team.name, id, 0);

    JsonNode file = export(member, "quittenbaum");

    assertThat(file.at("/person/name").asString()).isEqualTo("Quittenbaum");
    assertThat(file.path("team_roles").findValuesAsString("role")).contains("member");
    assertThat(file.at("/tokens/0/name").asString()).isEqualTo("laptop");
    assertThat(file.path("tasks").findValuesAsString("id")).containsExactly(id);
    assertThat(file.path("reads").findValuesAsString("what")).contains("log");
    assertThat(file.path("ledgers").toString())
        .contains("task-submitted", "Write a note.", "roster");
    assertThat(file.toString()).doesNotContain(token, "Somebody else's", "seal", "hash\"");
    refuses("role-missing", () -> export(member, team.first.person().toString()));
    refuses(
        "person-unknown",
        () ->
            export(
                Services.newPerson(TestDatabase.newOrganisation(), true),
                member.person().toString()));
  }

  @Test
  void anAdminGetsNoContentOfATeamThatTheyCannotRead() throws IOException {
    get(Submissions.class).submit(member, team.name, TestTeam.BRIEF, "brief.md");
    Caller admin = Services.newPerson(team.first.organisation(), false);
    get(Roles.class).set(team.first, admin.person().toString(), Set.of(OrganisationRole.ADMIN));

    JsonNode file = export(admin, "Quittenbaum");

    assertThat(file.at("/ledgers/0/content_withheld").asBoolean()).isTrue();
    assertThat(file.toString()).contains("task-submitted").doesNotContain("Write a note.");
  }

  @Test
  void afterAnErasureTheExportHasOnlyTheirId() throws IOException {
    get(ApiTokens.class)
        .create(member, new ApiTokens.TokenForm("quittenbaums-laptop", null, null, null, null));
    get(Tasks.class).list(member, team.name, Set.of(), null, 5);
    Erasure plan = get(Erasures.class).preview(team.first, team.name, "person/Quittenbaum");
    team.allow(
        member,
        get(Clearances.class)
            .request(
                team.first,
                team.name,
                new ClearanceForm(
                    null, Effect.ERASE, plan.target(), plan.digest(), null, "They asked.", null))
            .id());

    get(Erasures.class).erase(team.first, team.name, plan.target());

    JsonNode file = export(team.first, member.person().toString());
    assertThat(file.toString()).doesNotContainIgnoringCase("quittenbaum");
    assertThat(file.path("reads").findValuesAsString("what")).contains("task-list");
    Proofs.hold(team);
  }

  private static JsonNode export(Caller caller, String person) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    get(PersonExports.class).of(caller, person).writeTo(out);
    return Json.MAPPER.readTree(out.toByteArray());
  }
}
