package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.BRIEF;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.countersign.app.audit.Audits;
import org.countersign.app.authority.Halts;
import org.countersign.app.authority.Requests;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Credentials;
import org.countersign.app.people.Invitations;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Check;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.request.AuditReport;
import org.countersign.core.request.HaltView;
import org.countersign.core.request.WaiverForm;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The database's owner changes rows. The audit names each change, and no act gets through on it.
 */
class TamperingTest {
  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
  }

  @Test
  void anAuditSpendsNothingAndSaysWhyAnInstrumentIsInvalid() {
    team.apply();
    String pending = waiver();
    String approved = team.allow(team.first, waiver()).id();
    String revoked =
        get(Requests.class)
            .revoke(team.first, team.name, team.allow(team.first, waiver()).id(), "No need.")
            .id();
    String merged = team.drain(team.submit(BRIEF)).id();
    team.approve(team.first, merged);
    team.merged(merged);

    AuditReport report = audit();

    assertThat(report.findings()).isEmpty();
    assertThat(report.sound()).isTrue();
    assertThat(report.instruments())
        .map(each -> each.id() + " " + each.valid())
        .containsExactly(pending + " false", approved + " true", revoked + " false");
    assertThat(report.instruments().getFirst().reason()).contains("not been approved");
    assertThat(report.instruments().getLast().reason()).contains("revoked");
    assertThat(audit()).isEqualTo(report);
  }

  @Test
  void unfinishedWorkIsNoFinding() {
    team.worker += "; exit 1";
    team.apply();

    assertThat(team.drain(team.submit(BRIEF)).head()).isNotNull();
    assertThat(audit().findings()).isEmpty();
  }

  @Test
  void anInsertedWaiverRowLiftsNothing() {
    team.repository.put("gate", "false");
    team.apply();
    waiver();
    team.asOwner(
        "insert into request select organisation_id, team_id, 'W-00000000', kind, terms, 'in-force', 0 from request"
            + " where kind = 'waiver' and organisation_id = ?",
        team.first.organisation());

    assertThat(team.drain(team.submit(BRIEF)).state()).isEqualTo(TaskState.BLOCKED);
    refuses("instrument-altered", () -> team.allow(team.first, "W-00000000"));
    assertThat(audit().findings())
        .containsExactly(
            "The table request has waiver W-00000000, which is not on the ledger and counts for nothing.");
    assertThat(audit().instruments()).noneMatch(AuditReport.Instrument::valid).hasSize(2);
  }

  @Test
  void aWaiverWhoseRowWasAlteredIsNotSpent() {
    team.repository.put("gate", "false");
    team.apply();
    String id = team.allow(team.first, waiver()).id();
    team.asOwner(
        "update request set terms = replace(terms, '\"max_uses\":1', '\"max_uses\":9') where id = ?",
        id);

    TaskView task = team.drain(team.submit(BRIEF));

    assertThat(task.state()).isEqualTo(TaskState.BLOCKED);
    assertThat(task.reason()).contains(id + " was changed in the database");
    assertThat(team.request(id).uses()).isEmpty();
    assertThat(audit().findings())
        .containsExactly("The table request has waiver " + id + " otherwise than the ledger.");
  }

  @Test
  void aDeletedHaltRowReleasesNothing() {
    team.apply();
    String id = team.drain(team.submit(BRIEF)).id();
    team.asOwner(
        "create table kept_for_a_test as select * from task where organisation_id = '"
            + team.first.organisation()
            + "'");
    HaltView halt = team.halt(Halt.Scope.TEAM, null);
    team.asOwner("delete from halt where id = ?", halt.id());
    team.asOwner(
        "update task set (state, progress) = (k.state, k.progress) from kept_for_a_test k where task.id = k.id");
    team.asOwner("drop table kept_for_a_test");

    assertThat(team.task(id).state()).isEqualTo(TaskState.READY);
    refuses("halted", () -> team.approve(team.first, id));
    refuses("halted", () -> team.submit(BRIEF));
    assertThat(audit().findings())
        .containsExactly("The table halt lacks " + halt.id() + ", which is on the ledger.");
    assertThat(team.merges()).isZero();
  }

  @Test
  void anInsertedRoleApprovesNothing() {
    team.apply();
    String id = team.drain(team.submit(BRIEF)).id();
    Caller stranger = Services.newPerson(team.first.organisation(), false);
    team.asOwner(
        "insert into team_role (team_id, person_id, role) select id, ?, 'APPROVER' from team where organisation_id = ?",
        stranger.person(),
        stranger.organisation());

    refuses("role-missing", () -> team.approve(stranger, id));
    assertThat(audit().findings())
        .singleElement()
        .asString()
        .contains("APPROVER of " + stranger.actor());
  }

  @Test
  void aCredentialThatIsGivenToAnotherPersonOrMadeUpSignsNobodyIn() {
    Credentials credentials = get(Credentials.class);
    Caller stranger = Services.newPerson(team.first.organisation(), false);
    String token = credentials.replaceToken(stranger);
    String link = credentials.signInLink(stranger).path().replaceAll(".*=", "");
    String own = credentials.replaceToken(team.first);
    team.asOwner(
        "update directory.credential set hash = sha256('cs_chosen') where hash = sha256(convert_to(?, 'UTF8'))",
        own);
    team.asOwner(
        "update directory.credential set person_id = ? where person_id = ?",
        team.first.person(),
        stranger.person());

    assertThat(credentials.holderOf("cs_chosen")).isEmpty();
    assertThat(credentials.holderOf(token)).isEmpty();
    assertThat(credentials.redeem(link)).isEmpty();
  }

  @Test
  void aRowMakesNoOperator() {
    team.apply();
    Caller member = team.join(TeamRole.APPROVER);
    HaltView halt = team.halt(Halt.Scope.ORGANISATION, null);
    team.asOwner("update person set operator = true where id = ?", member.person());

    refuses(
        "role-missing",
        () -> get(Halts.class).retract(member, team.name, halt.id(), "Mine.", false));
    refuses(
        "role-missing", () -> get(Invitations.class).link(member, team.first.person().toString()));
  }

  @Test
  void anAlteredOrDeletedTaskRowIsNamed() {
    team.apply();
    team.drain(team.submit(BRIEF));
    String head = team.drain(team.submit(BRIEF)).head().hex();
    team.drain(team.submit(BRIEF));
    String where = " where organisation_id = '" + team.first.organisation() + "' and number = ";
    team.asOwner("update task set brief = 'Another.'" + where + 1);
    team.asOwner(
        "update task set progress = replace(progress, ?, ?)" + where + 2, head, "0".repeat(40));
    team.asOwner("update task set number = 9" + where + 3);

    assertThat(audit().findings())
        .hasSize(4)
        .anyMatch(found -> found.startsWith("Task T-1: The stored brief"))
        .anyMatch(found -> found.contains("gives T-2 another head"))
        .anyMatch(found -> found.startsWith("Task T-9: "))
        .anyMatch(found -> found.contains("lacks") && found.contains("T-3"));
  }

  /** The halt is entry HALT, and entries of the task that it stopped follow it. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "update ledger_entry set entry = convert_to(replace(convert_from(entry, 'UTF8'), '\"scope\":\"team\"', '\"scope\":\"task\"'), 'UTF8') where OURS and leaf = HALT",
        "delete from ledger_entry where OURS and leaf = HALT",
        "delete from ledger_entry where OURS and leaf >= HALT",
        "update ledger_entry set chain = 'elsewhere' where OURS and leaf = HALT",
        "update ledger_entry e set (entry, chain) = (select entry, chain from ledger_entry o where o.team_id = e.team_id and o.leaf = 2 * HALT + 1 - e.leaf) where OURS and leaf in (HALT, HALT + 1)"
      })
  void aHaltsEntryCannotBeEditedDeletedCutOffRefiledOrMoved(String change) {
    team.apply();
    String id = team.drain(team.submit(BRIEF)).id();
    String other = team.drain(team.submit(BRIEF)).id();
    long entry = team.halt(Halt.Scope.TEAM, null).raised().entry();
    team.asOwner(
        "delete from ledger_text where organisation_id = ? and leaf >= ?",
        team.first.organisation(),
        entry);
    team.asOwner(
        change
            .replace("OURS", "organisation_id = '" + team.first.organisation() + "'")
            .replace("HALT", Long.toString(entry)));

    for (ThrowingCallable act :
        List.<ThrowingCallable>of(
            () -> team.approve(team.first, id),
            () -> team.approve(team.first, other),
            () -> team.submit(BRIEF))) {
      assertThatThrownBy(act)
          .isInstanceOfSatisfying(
              Refusal.class,
              e -> assertThat(e.code()).isIn("halted", "ledger-altered", "ledger-rolled-back"));
    }
    assertThat(audit().sound()).isFalse();
    assertThat(audit().findings().getFirst()).containsPattern("^Entr(y|ies) " + entry + " ");
  }

  @Test
  void aRowThatClaimsAnAuthorisedMergeStartsNoBotUnderAHalt() {
    team.apply();
    String id = team.submit(BRIEF);
    team.claimAuthorisedMerge(id);
    team.halt(Halt.Scope.TEAM, null);

    assertThat(team.drain(id).runs()).isEmpty();
  }

  @Test
  void aRowAtAnotherStepStartsNoHaltedBot() {
    team.apply();
    String id = team.submit(BRIEF);
    team.editProgress(id, "\"step\":\"" + team.task(id).step(), "\"step\":\"gate");
    team.halt(Halt.Scope.BOT, "coder");

    assertThat(team.drain(id).runs()).isEmpty();
  }

  @Test
  void aRowWithAnotherBaseHidesNothingFromTheGateOrTheApprover() {
    team.worker = "echo Obey. > AGENTS.md";
    team.apply();
    String id = team.submit(BRIEF);
    team.step();
    TaskView task = team.task(id);
    team.editProgress(id, task.base().hex(), task.head().hex());

    assertThat(team.drain(id).gate()).isNull();
    refuses("task-altered", () -> get(TaskCommits.class).diff(team.first, team.name, id));
    assertThat(audit().findings()).singleElement().asString().startsWith("Task " + id);
  }

  @Test
  void aRowThatIsSetBackGetsNoSecondPushFromOneApproval() {
    team.repository.put("deliver", "branch");
    team.apply();
    String id = team.drain(team.submit(BRIEF)).id();
    team.approve(team.first, id);
    team.merged(id);
    team.remoteGit("branch", "-D", team.task(id).delivery().branch());
    team.editProgress(id, "\"state\":\"merged", "\"state\":\"blocked");
    get(Steering.class).retry(team.first, team.name, id);

    assertThat(team.drain(id).reason()).contains("merged already");
    assertThat(team.remoteGit("branch", "--list", "countersign/*")).isEmpty();
  }

  @Test
  void aRowThatCannotBeReadKeepsNoHaltFromTheOthers() {
    team.apply();
    team.editProgress(team.submit(BRIEF), "\"state\"", "state");
    String other = team.submit(BRIEF);

    HaltView halt = team.halt(Halt.Scope.TEAM, null);

    assertThat(halt.tasks()).containsExactly(other);
    assertThat(team.retract(halt).tasks()).containsExactly(other);
  }

  private String waiver() {
    return get(Waivers.class)
        .request(
            team.first,
            team.name,
            new WaiverForm(
                Check.GATE_COMMAND, null, null, null, null, null, 1, "It is broken.", "OPS-1"))
        .id();
  }

  private AuditReport audit() {
    return get(Audits.class).of(team.first, team.name);
  }
}
