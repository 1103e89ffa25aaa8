package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * From a held call to its answer, as a person goes. The bot runs none of what its model asks for.
 */
@Slow
class HeldCallIT {
  private static final String KEY = "plum-7741-river";

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();
  private final Queue<String> commands =
      new ConcurrentLinkedQueue<>(
          List.of("sudo ls <b>a</b>\u200b\nnpm install is-odd", "git push --force"));

  @Test
  void oneIsAllowedInTheConsoleAndOneDeniedOnTheCommandLine() {
    try (StandInModel model = StandInModel.start(KEY, _ -> reply())) {
      SampleTeam team =
          new SampleTeam(installation)
              .provider(model.url())
              .worker(
                  "for n in 8 9; do curl -s $ANTHROPIC_BASE_URL/v1/messages -d \"{\\\"max_tokens\\\": $n}\"; done; echo x > docs/note.md")
              .apply()
              .secret("MAIN_KEY", KEY);
      String id = team.submit(SampleTeam.BRIEF);
      Visitor approver = CHROMIUM.signIn("/teams/" + team.name);
      assertThat(approver.find(".needs_you .card")).containsText("A tool call waits");
      approver.open("/inbox");
      assertThat(approver.panel("Tool calls")).containsText(team.name);
      approver.open("/teams/" + team.name + "/tasks/" + id);
      assertThat(approver.find(".held-call .block").first())
          .containsText("sudo ls <b>a</b>\\u200b");
      approver.press("Allow");

      assertThat(approver.find(".held-call")).containsText("git push --force");
      String call = team.cli("call", "list").exits(0).json().at("/calls/0/id").asString();
      assertThat(installation.cli("task", "show", id, "--team", team.name).exits(0).out())
          .contains("git push --force", "call deny " + call);
      team.cli("call", "deny", call).exits(0);
      assertThat(team.cli("call", "allow", call).exits(1).code()).isEqualTo("call-closed");

      assertThat(team.settled(id).state()).isEqualTo(TaskState.READY);
      assertThat(team.logs(id)).contains("is-odd").doesNotContain("--force");
      assertThat(approver.panel("Tool calls that the guard held or denied"))
          .containsText("Force push");
    }
  }

  private Reply reply() {
    return commands.isEmpty()
        ? Reply.text("ok")
        : Reply.tool(
            "Bash", Map.of("command", commands.remove(), "description", "Prepare the build"));
  }
}
