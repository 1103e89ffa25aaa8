package org.countersign.app.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.Map;
import org.countersign.app.authority.Clearances;
import org.countersign.app.authority.Halts;
import org.countersign.app.erasure.Erasures;
import org.countersign.app.lead.Drafts;
import org.countersign.app.peer.Identities;
import org.countersign.app.peer.Pairings;
import org.countersign.app.people.Caller;
import org.countersign.app.schedule.Schedules;
import org.countersign.app.store.Database;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.TeamChanges;
import org.countersign.app.team.TeamForms;
import org.countersign.app.team.Teams;
import org.countersign.core.Json;
import org.countersign.core.authority.Effect;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.browse.Erasure;
import org.countersign.core.envelope.Dialect;
import org.countersign.core.imports.Archives;
import org.countersign.core.imports.ImportOptions;
import org.countersign.core.imports.ImportOrder;
import org.countersign.core.imports.ImportReport;
import org.countersign.core.imports.ImportView;
import org.countersign.core.imports.Sources;
import org.countersign.core.imports.Tool;
import org.countersign.core.peer.PeerList;
import org.countersign.core.request.ClearanceForm;
import org.countersign.core.schedule.ScheduleView;
import org.countersign.core.signature.SigningKey;
import org.countersign.core.signature.SshSignature;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class TeamImportsTest {
  private static final String PEER_KEY =
      SshSignature.publicKeyLine(SigningKey.generate("birch").verifierKey());
  private static final Map<String, String> WOUF =
      Map.of(
          "team/config.ini",
          """
          [team]
          runner = local
          [tiers]
          worker = strong
          [runner.local]
          command = printf %s {prompt} | grep -m1 -o "Write a note" > {workdir}/docs/note.md
          [flow]
          gate = test -s docs/note.md
          [federation]
          name = alder
          peers = birch
          """,
          "team/federation/allowed_signers",
          "birch namespaces=\"wouf-a2a\" " + PEER_KEY,
          "team/federation/birch/sent-seq",
          "41\n",
          "team/env/lead/T-9.md",
          "Task: T-9\nPaths: docs/\nObjective: Write a note.\n",
          "team/knowledge/rounding.md",
          "# Rounding\nHalf to even.\n",
          "team/decisions.md",
          "D-1 2026-01-02 - — Keep the quince route\n  Why: It is in use.\n",
          "team/schedule.md",
          "| When | What |\n|---|---|\n| 2099-01-01T09:00Z | Renew it. |\n");
  private static final Map<String, String> HALTED =
      Map.of(
          "security-decisions.log.csv",
          "timestamp,requesting_agent,action_reviewed,verdict,conditions,conditions_verified\n1,security,wipe-1,HALT,No backup.,\n2,security,wipe-2,PASS,,\n");

  private final TeamImports imports = get(TeamImports.class);
  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.apply();
  }

  @Test
  void anImportedTeamRunsItsBrief() {
    run(team.first, Tool.WOUF, WOUF, false);
    get(TeamChanges.class)
        .apply(
            team.first,
            get(TeamForms.class).open(team.first, team.name).withFirst("bots", "worker").text(),
            "team.yaml",
            null,
            false);

    String task = get(Drafts.class).confirm(team.first, team.name, "D-1", null).id();
    assertThat(team.drain(task).state()).isEqualTo(TaskState.READY);
    team.approve(team.first, task);

    assertThat(team.merged(task).valid()).isTrue();
    assertThat(team.remoteGit("show", "main:docs/note.md")).isEqualTo("Write a note");
  }

  @Test
  void nothingStartsAndNothingIsPermittedUntilAPersonSaysYes() {
    Caller approver = team.join(TeamRole.APPROVER);
    String before = definition();

    ImportReport report = run(team.first, Tool.WOUF, WOUF, false);

    assertThat(definition()).isEqualTo(before);
    assertThat(team.takeJobs()).isEmpty();
    assertThat(get(Schedules.class).list(team.first, team.name))
        .extracting(ScheduleView::state)
        .containsExactly(ScheduleView.State.PROPOSED);
    assertThat(imports.get(approver, team.name, "i-1").items())
        .extracting(ImportView.Kept::became)
        .contains("D-1", "K-1", "S-1");
    long entries = entries();
    assertThat(run(team.first, Tool.WOUF, WOUF, false).waitingRequest())
        .isEqualTo(report.waitingRequest());
    assertThat(entries()).isEqualTo(entries);
    team.allow(approver, report.waitingRequest());
    assertThat(definition()).contains("test -s docs/note.md");
  }

  @Test
  void aPeerWaitsForApprovalEvenInATeamOfOne() {
    run(team.first, Tool.WOUF, WOUF, false);

    PeerList peers = get(Pairings.class).list(team.first, team.name);
    assertThat(peers.identity().name()).isEqualTo("alder");
    assertThat(peers.peers()).isEmpty();
    team.allow(team.first, peers.waiting().getFirst().request());
    assertThat(get(Pairings.class).get(team.first, team.name, "birch").dialect())
        .isEqualTo(Dialect.WOUF);
    assertThat(number("select seq from envelope_counter")).isEqualTo(41);
    assertThat(number("select count(*) from team join directory.federating on id = team_id"))
        .as("among the teams whose post the timer moves")
        .isOne();
  }

  @Test
  void aDryRunAndASecondImportChangeNothing() {
    long before = entries();
    ImportReport dry = run(team.first, Tool.WOUF, WOUF, true);
    assertThat(entries()).isEqualTo(before);

    assertThat(run(team.first, Tool.WOUF, WOUF, false).imported()).isEqualTo(dry.imported());
    long after = entries();
    ImportReport second = run(team.first, Tool.WOUF, WOUF, false);

    assertThat(second.id()).isNull();
    assertThat(second.imported()).isEmpty();
    assertThat(entries()).isEqualTo(after).isGreaterThan(before);
  }

  @Test
  void anImportThatFailsHalfWayLeavesEverythingAsItWas() {
    // The pairing is refused only after the team file has been changed.
    get(Identities.class).set(team.first, team.name, "birch", null, null);
    String before = definition();
    long entries = entries();

    refuses("peer-name-taken", () -> run(team.first, Tool.WOUF, WOUF, false));

    assertThat(definition()).isEqualTo(before);
    assertThat(entries()).isEqualTo(entries);
    assertThat(team.drain(team.submit(TestTeam.BRIEF)).state()).isEqualTo(TaskState.READY);
  }

  @Test
  void anOpenHaltStopsTheTeamAndIsNotRaisedAgainOnceRetracted() {
    run(team.first, Tool.AGENTTEAMS, HALTED, false);

    refuses("halted", () -> team.submit(TestTeam.BRIEF));
    refuses("halted", () -> run(team.first, Tool.WOUF, WOUF, true));
    team.retract(get(Halts.class).list(team.first, team.name, false).getFirst());
    run(team.first, Tool.AGENTTEAMS, HALTED, false);
    assertThat(get(Halts.class).list(team.first, team.name, false)).isEmpty();
  }

  @Test
  void aBrokenChainImportsNothing() {
    String log =
        "date,decision,status,owner,prev_digest\n2030-01-01,a,HALT,security,\n2030-01-02,b,PASS,security,00\n";
    long entries = entries();

    assertThat(run(team.first, Tool.AGENTTEAMS, Map.of("log.csv", log), false).problems())
        .hasSize(1);
    assertThat(entries()).isEqualTo(entries);
  }

  @Test
  void onlyAnAdminImports() {
    refuses("role-missing", () -> run(team.join(TeamRole.LEAD), Tool.AGENTTEAMS, HALTED, true));
  }

  @Test
  void historyIsErasedAndDoesNotComeBack() {
    run(team.first, Tool.WOUF, WOUF, false);
    assertThat(Json.write(imports.get(team.first, team.name, "I-1"))).contains("quince");

    Erasure plan = get(Erasures.class).preview(team.first, team.name, "import/I-1");
    ClearanceForm form =
        new ClearanceForm(
            null, Effect.ERASE, plan.target(), plan.digest(), null, "They asked.", null);
    team.allow(team.first, get(Clearances.class).request(team.first, team.name, form).id());
    get(Erasures.class).erase(team.first, team.name, plan.target());
    run(team.first, Tool.WOUF, WOUF, false);

    assertThat(Json.write(imports.get(team.first, team.name, "I-1")))
        .doesNotContain("quince", "decisions.md");
    assertThat(imports.list(team.first, team.name).imports()).hasSize(1);
  }

  private ImportReport run(Caller caller, Tool tool, Map<String, String> files, boolean dryRun) {
    Sources sources = new Sources();
    files.forEach((path, text) -> sources.add(path, text.getBytes(UTF_8)));
    return imports.run(
        caller,
        team.name,
        ImportOrder.of(tool, "old.zip", Archives.pack(sources), ImportOptions.NONE, dryRun));
  }

  private String definition() {
    return get(Teams.class).definition(team.first, team.name);
  }

  private long entries() {
    return number("select count(*) from ledger_entry");
  }

  private long number(String query) {
    return get(Database.class)
        .call(team.first.organisation(), tx -> tx.one(query, row -> row.getLong(1)));
  }
}
