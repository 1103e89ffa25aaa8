package org.countersign.app.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.countersign.app.imports.TeamImports;
import org.countersign.app.lead.Drafts;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamChanges;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;
import org.countersign.core.Json;
import org.countersign.core.imports.Archives;
import org.countersign.core.imports.ImportOptions;
import org.countersign.core.imports.ImportOrder;
import org.countersign.core.imports.Sources;
import org.countersign.core.imports.Tool;
import org.countersign.core.task.RunView;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** WOUF's own configuration, bot and brief, run by the real Claude Code on a scripted model. */
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "Slow: runs with --all.")
class ImportedTeamTest {
  @Test
  void itTakesItsBriefToAMerge(@TempDir Path folder) throws IOException {
    Path wouf =
        Path.of(
            System.getProperty("countersign.checkout"), "../shared/vectors/other-tools/real/wouf");
    assumeTrue(Files.exists(wouf), wouf + " is absent");
    CliTeam.install(Harness.CLAUDE);
    Sources sources = new Sources();
    for (String file : List.of("config.ini", "bot-scout.md", "brief-T-0001.md")) {
      sources.add(file, Files.readAllBytes(wouf.resolve(file)));
    }
    try (CliTeam cli = new CliTeam(folder)) {
      TestTeam team = cli.team;
      Map<String, ?> provider =
          Map.of(
              "name",
              "main",
              "api",
              "anthropic",
              "base_url",
              cli.claude.url().toString(),
              "key_secret",
              "KEY",
              "tiers",
              Map.of("strong", "claude-sonnet-5-6"));
      get(TeamChanges.class)
          .apply(
              team.first,
              Json.write(
                  Map.of(
                      "name",
                      team.name,
                      "repositories",
                      List.of(team.repository),
                      "providers",
                      List.of(provider))),
              "team.yaml",
              null,
              false);
      get(SecretChanges.class).set(team.first, team.name, "KEY", CliTeam.KEY);
      cli.answer(Harness.CLAUDE, ImportedTeamTest::script);

      get(TeamImports.class)
          .run(
              team.first,
              team.name,
              ImportOrder.of(
                  Tool.WOUF, "wouf.zip", Archives.pack(sources), ImportOptions.NONE, false));
      String id = get(Drafts.class).confirm(team.first, team.name, "D-1", null).id();
      TaskView task = cli.drainTo(TaskState.READY, id);
      team.approve(team.first, id);

      assertThat(task.runs()).extracting(RunView::bot).contains("worker", "review");
      assertThat(team.merged(id).valid()).isTrue();
      assertThat(team.remoteGit("show", "main:scripts/ci-local.sh")).isEqualTo("true");
    }
  }

  private static Reply script(Call call) {
    boolean reviews = call.prompt().contains("# Your role: reviewer");
    if (call.toolResults() == 0) {
      return CliTeam.shell(
          Harness.CLAUDE,
          reviews ? "git rev-parse HEAD" : "mkdir scripts; echo true > scripts/ci-local.sh");
    }
    return reviews && call.toolResults() == 1
        ? Reply.tool(
            "StructuredOutput",
            Map.of(
                "verdict",
                "approve",
                "commit",
                call.lastToolResult().strip().substring(0, 40),
                "findings",
                List.of(),
                "flags",
                List.of()))
        : Reply.text("Done.");
  }
}
