package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.lead.Asker;
import org.countersign.app.lead.Drafts;
import org.countersign.app.lead.McpServer;
import org.countersign.core.evidence.Verification;
import org.countersign.core.security.Occasion;
import org.countersign.core.task.Flag;
import org.countersign.core.task.GateResult;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.TeamDocument;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A team's own classes, sensitive paths and gate commands, with scripts in real sandboxes. */
class OwnMethodTest {
  private static final String THREAT = "\nThreat model: A caller forges a session.";
  private static final String CAREFUL =
      """
      loops: {again: 1}
      steps:
        draft: {kind: agent, next: {done: tests}}
        tests: {kind: checks, next: {green: proof, red: {to: draft, loop: again}}}
        proof: {kind: evaluator, next: {approve: sign, changes: {to: draft, loop: again}}}
        sign: {kind: person, next: {approve: ship, changes: draft}}
        ship: {kind: publish, next: {changes: draft}}
      """;

  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
  }

  @Test
  void aTaskKeepsItsTeamsClassAndFlowOnceTheyAreGone() {
    team.teamKeys.put("flows", Map.of("careful", TeamDocument.fromYaml(CAREFUL, "flow")));
    team.teamKeys.put(
        "classes", Map.of("notice", Map.of("flow", "careful", "reviews", 2, "effort", "low")));
    team.worker += "; echo effort=$COUNTERSIGN_EFFORT";
    team.workerKeys.put("effort", "high");
    team.reviewer = "cat $COUNTERSIGN_PROMPT; " + team.reviewer;
    team.apply();
    String id = team.submit("Class: Notice\n" + TestTeam.BRIEF);

    get(Steering.class).cancel(team.first, team.name, id);
    team.teamKeys.clear();
    assertThat(team.apply().widens()).isEmpty();
    refuses("unknown-class", () -> team.submit("Class: notice\n" + TestTeam.BRIEF));
    get(Steering.class).retry(team.first, team.name, id);

    TaskView task = team.drain(id);
    assertThat(task.step()).isEqualTo("sign");
    assertThat(task.briefClass()).isEqualTo("notice");
    assertThat(task.reviews()).hasSize(2);
    assertThat(team.log(id, RunView.Kind.WORKER)).contains("effort=low");
    assertThat(team.log(id, RunView.Kind.REVIEW))
        .contains("# Skill: reviewing")
        .doesNotContain("# Skill: dispatching");
    team.approve(team.first, id);
    assertThat(team.merged(id).record()).contains(new Verification.Fact("Team's class", "notice"));
  }

  @Test
  void aLeadLearnsOfTheTeamsClassesAndCanDraftInThem() {
    team.teamKeys.put("classes", Map.of("notice", Map.of("flow", "document")));
    team.teamKeys.put("sensitive_paths", List.of("keys/**"));
    team.apply();
    Asker asker = Asker.person(team.first, team.name);
    String call =
        "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"%s\", \"params\": {\"name\": \"read_classes\"}}";

    assertThat(get(McpServer.class).answer(asker, call.formatted("initialize")).orElseThrow())
        .contains("Skill: writing a brief", "Skill: reminding");
    assertThat(get(McpServer.class).answer(asker, call.formatted("tools/call")).orElseThrow())
        .contains("notice", "style", "keys/**");
    assertThat(get(Drafts.class).make(asker, "Class: notice\n" + TestTeam.BRIEF).brief())
        .contains("notice");
    refuses(
        "threat-model-needed",
        () -> get(Drafts.class).make(asker, "Paths: **\nObjective: Tidy up."));
  }

  @Test
  void aClassWithoutItsFlowIsNotApplied() {
    team.teamKeys.put("classes", Map.of("notice", Map.of("flow", "chnage")));

    refuses("unknown-flow", team::apply);
  }

  @Test
  void pathsThatCanReachASensitivePathMakeItSecurityWork() {
    team.teamKeys.put("sensitive_paths", List.of("docs/keys"));
    team.apply();

    refuses("threat-model-needed", () -> team.submit(TestTeam.BRIEF));
    TaskView task = team.task(team.ready("Class: mechanical\n" + TestTeam.BRIEF + THREAT));

    assertThat(task.briefClass()).isEqualTo("security");
    assertThat(task.reviews()).hasSize(2);
    assertThat(task.gate().securityCalledFor()).containsExactly(Occasion.SECURITY_CLASS);
    assertThat(task.flags()).map(Flag::text).anyMatch(text -> text.contains("docs/keys"));
  }

  @Test
  void noWaiverAndNoLinkLetsOtherWorkChangeASensitivePath() {
    team.teamKeys.put("sensitive_paths", List.of("private.txt", "rights.conf"));
    team.push("ln -s docs/index.md rights.conf");
    team.worker = "echo $$ >> private.txt; echo $$ >> docs/index.md";
    team.apply();

    String id = team.submit(TestTeam.BRIEF);
    team.step();
    team.step();

    GateResult gate = team.task(id).gate();
    assertThat(gate.green()).isFalse();
    assertThat(gate.unmet()).as("what a waiver could lift").isNull();
    assertThat(gate.findings())
        .filteredOn(finding -> finding.contains("is a sensitive path"))
        .hasSize(2);
  }

  @Test
  void theChangedPathsChooseTheGatesCommandsAndTheEvidenceNamesThem() {
    team.repository.put("gate", "false");
    team.repository.put(
        "gates",
        Map.of(
            "spelling",
                Map.of("paths", List.of("**/*.md"), "command", "grep -q mended docs/note.md"),
            "links", Map.of("paths", List.of("docs"), "command", "true"),
            "web", Map.of("paths", List.of("web/**"), "command", "false")));
    team.worker +=
        "; if grep -q 'command spelling failed' $COUNTERSIGN_BRIEF; then echo mended >> docs/note.md; fi";
    team.apply();

    String id = team.ready(TestTeam.BRIEF);
    team.approve(team.first, id);

    assertThat(team.task(id).runs()).filteredOn(run -> run.kind() == RunView.Kind.GATE).hasSize(4);
    assertThat(team.merged(id).story())
        .anyMatch(line -> line.endsWith("its commands: links, spelling."));
  }
}
