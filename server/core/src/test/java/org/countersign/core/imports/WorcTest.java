package org.countersign.core.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorcTest {
  private static final String CLAUDE =
      "schema_version: 39\nagents: {providers: {claude: {model: large-model, extra_args: [%s]}}}\n";

  @Test
  void theShippedFilesGiveBotsAndAFlowThatEndsInAReviewAndAnApproval() throws IOException {
    Planned planned = new Planned(Tool.WORC, Planned.vectors("real/worc"));

    assertThat(planned.setting("bots.claude-worker"))
        .contains("claude-sonnet-5", "high", "7200s", "400");
    assertThat(planned.setting("flows.merge.steps.testing.next"))
        .isEqualTo(
            "{\"green\":\"added-review\",\"red\":{\"to\":\"fixing\",\"loop\":\"merge_fix\"}}");
    assertThat(planned.setting("flows.merge.loops.merge_fix")).contains("5");
    assertThat(planned.plan.policy().method().classes()).containsKey("merge");
    assertThat(
            Stream.of("strict_isolation", "disable_read_isolation")
                .map(key -> planned.reasons("security." + key)))
        .containsOnly(Why.LOOSENS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--dangerously-skip-permissions", "--add-dir=/", "-cx"})
  void aForbiddenOrReservedArgumentIsLeftOut(String argument) {
    Planned planned = config(CLAUDE.formatted(argument));

    assertThat(planned.reasons("agents.providers.claude.extra_args"))
        .containsPattern("forbidden|reserved");
    assertThat(planned.setting("bots.claude-worker"))
        .contains("large-model")
        .doesNotContain("arguments");
  }

  @Test
  void limitsAreAddedToOursAndWordsStayWords() {
    Planned planned =
        config(
            CLAUDE.formatted("")
                + """
                security: {denied_read_paths: [keys/**], denied_commands: [git push], trust_level: strict}
                checks:
                  command_sets:
                    Web_UI: {paths: [web/**], commands: [{argv: [echo, "$HOME; it's"], cwd: web}, {argv: [make]}]}
                """);

    assertThat(planned.setting("bots.claude-worker.sandbox.deny_read"))
        .contains("**/.env", "secrets/**", "keys/**");
    assertThat(planned.plan.policy().deniedCommands()).containsExactly("git push");
    assertThat(planned.plan.policy().repositories().getFirst().gates().get("web-ui").command())
        .isEqualTo("(cd web && echo '$HOME; it'\\''s') && make");
  }

  @Test
  void aFlowKeepsItsOwnReviewAndOneWithAToolIsSkippedWhole() {
    String flow =
        """
        flow:
          task_type: careful
          nodes:
            - {id: work, kind: agent, role_file: work.md, network_access: true}
            - {id: test, kind: checks, checker: command_profile}
            - {id: judge, kind: %s}
            - {id: ask, kind: hitl, signal: approval}
            - {id: done, kind: publish}
          edges:
            - {from: work, to: test}
            - {from: test, to: judge, outcome: pass}
            - {from: test, to: work, outcome: fail, budget: 2}
            - {from: judge, to: ask, outcome: accept}
            - {from: judge, to: work, outcome: rework, budget: 3}
            - {from: ask, to: done, outcome: "route:approve"}
        """;
    Planned planned =
        new Planned(
            Tool.WORC,
            Map.of(
                "flows/careful.yaml", flow.formatted("evaluator"), "flows/work.md", "Be brief."));
    Planned withTool = new Planned(Tool.WORC, Map.of("careful.yaml", flow.formatted("tool")));

    assertThat(planned.setting("flows.careful"))
        .as(planned.reasons("flow.task_type"))
        .contains("Be brief.", "added-approval")
        .doesNotContain("added-review");
    assertThat(planned.reasons("flow.nodes.0.network_access")).isEqualTo(Why.LOOSENS);
    assertThat(withTool.report.imported()).isEmpty();
    assertThat(withTool.reasons("flow.task_type")).contains("judge");
  }

  @Test
  void aReadOnlyFlowPublishesNothing() {
    Planned planned =
        new Planned(
            Tool.WORC,
            Map.of(
                "study.yaml",
                "flow: {task_type: study, permission_ceiling: read-only, nodes: [{id: look, kind: agent}]}"));

    assertThat(planned.setting("flows.study"))
        .as(planned.reasons("flow.task_type"))
        .contains("read_only")
        .doesNotContain("publish");
  }

  @Test
  void aNewerVersionAndATabAreRefused() {
    Planned.refuses("import-too-new", () -> config("schema_version: 40"));
    assertThatThrownBy(() -> config("agents:\n\tallowed: [claude]"))
        .hasMessageContaining("config.yaml:2")
        .hasMessageContaining("spaces");
  }

  private static Planned config(String text) {
    return new Planned(Tool.WORC, Map.of("config.yaml", text));
  }
}
