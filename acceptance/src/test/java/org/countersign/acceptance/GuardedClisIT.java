package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.countersign.app.harness.RealParts;
import org.countersign.cli.standin.Call;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.task.TaskState;
import org.countersign.core.task.TaskView;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With the real CLIs, a person allows one dangerous call in the console and denies the next. */
@Slow
class GuardedClisIT {
  private static final String KEY = "dummy-provider-key";
  private static final String ALLOWED = "echo ran > docs/allowed.md; git push";
  private static final String DENIED = "echo ran > docs/denied.md; git push --force";

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();

  @ParameterizedTest
  @CsvSource({
    "CLAUDE, anthropic, claude-sonnet-5-6, Bash, command",
    "CODEX, openai, gpt-5.5, exec_command, cmd"
  })
  void anAllowedCallRunsADeniedOneDoesNotAndTheRunGoesOn(
      Harness harness, String api, String modelName, String tool, String argument)
      throws IOException {
    install(harness);
    Function<Call, Reply> script =
        call ->
            switch (call.toolResults()) {
              case 0 -> Reply.tool(tool, Map.of(argument, ALLOWED));
              case 1 -> Reply.tool(tool, Map.of(argument, DENIED));
              default -> Reply.text("Done.");
            };
    try (StandInModel model = StandInModel.start(KEY, script)) {
      SampleTeam team = new SampleTeam(installation);
      team.file.put(
          "providers",
          List.of(
              Map.of(
                  "name",
                  "main",
                  "api",
                  api,
                  "base_url",
                  model.url().toString(),
                  "key_secret",
                  "MAIN_KEY")));
      team.worker.remove("command");
      team.worker.putAll(Map.of("harness", harness.word(), "provider", "main", "model", modelName));
      String id = team.apply().secret("MAIN_KEY", KEY).submit(SampleTeam.BRIEF);

      Visitor approver = CHROMIUM.signIn("/teams/" + team.name + "/tasks/" + id);
      assertThat(approver.find(".held-call")).containsText(ALLOWED);
      assertThat(model.calls()).hasSize(1);
      approver.press("Allow");
      assertThat(approver.find(".held-call")).containsText(DENIED);
      approver.press("Deny");

      TaskView task = team.settled(id);
      assertThat(task.state())
          .as("%s%n%s", task.reason(), team.logs(id))
          .isEqualTo(TaskState.READY);
      assertThat(model.calls().get(2).lastToolResult())
          .contains("by the rule force-push", "A person was asked, and denied it.");
      assertThat(team.approve(task).state()).isEqualTo(TaskState.MERGED);
      assertThat(team.remoteGit("diff", "--name-only", "main~1", "main"))
          .isEqualTo("docs/allowed.md");
    }
  }

  /** From the copy that the checkout keeps, which spares unpacking hundreds of megabytes again. */
  private void install(Harness harness) throws IOException {
    Path kept = RealParts.installed(harness);
    Path link =
        Files.createDirectories(installation.home().harnesses()).resolve(kept.getFileName());
    if (!Files.exists(link)) {
      Files.createSymbolicLink(link, kept);
    }
  }
}
