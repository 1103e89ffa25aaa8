package org.countersign.app.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.countersign.app.budget.Priced;
import org.countersign.cli.standin.Reply;
import org.countersign.cli.standin.StandInModel;
import org.countersign.core.guard.CallView;
import org.countersign.core.task.RunView;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real sandbox and gateway. The bot only prints what the model asks for, and runs none of it. */
@Timeout(120)
class GuardedRunTest {
  private static final String BOT =
      """
      for turn in 1 2 3 4; do curl -s $ANTHROPIC_BASE_URL/v1/messages -d "{\\"max_tokens\\": $turn}"; done
      echo done > docs/note.md
      """;

  @Test
  void whatIsPlannedPassesAndTheEvidenceTellsOfTheRest(@TempDir Path folder) throws Exception {
    TestTeam team = new TestTeam(folder);
    team.push("echo 'requests==2.32' > requirements.txt");
    team.worker = BOT;
    team.teamKeys.put("denied_commands", List.of("terraform apply"));
    Queue<String> commands =
        new ConcurrentLinkedQueue<>(
            List.of("pip install requests left-pad", "pip install is-odd", "terraform apply"));
    try (StandInModel model =
        StandInModel.start(
            Priced.KEY,
            _ ->
                commands.isEmpty()
                    ? Reply.text("ok")
                    : Reply.tool("Bash", Map.of("command", commands.remove())))) {
      Priced.apply(team, "anthropic", model, Map.of());
      String id = team.submit(TestTeam.BRIEF + " Use left-pad.");
      Thread work = Thread.ofPlatform().start(team::step);
      while (team.task(id).calls().isEmpty() && work.isAlive()) {
        Thread.sleep(20);
      }
      CallView call = team.task(id).calls().getFirst();
      assertThat(call.call().arguments().getFirst().value()).isEqualTo("pip install is-odd");
      get(HeldCalls.class).allow(team.first, team.name, call.id());
      work.join();

      assertThat(team.drain(id).calls())
          .extracting(CallView::state)
          .containsExactly(CallView.State.ALLOWED, CallView.State.DENIED);
      assertThat(team.log(id, RunView.Kind.WORKER))
          .contains("left-pad", "is-odd")
          .doesNotContain("terraform");
      team.approve(team.first, id);
      assertThat(String.join("\n", team.merged(id).story()))
          .contains("allowed the tool call " + call.id() + " of bot coder (unplanned-install)")
          .contains("The guard denied the tool call");
      assertThat(team.task(id).calls()).allMatch(each -> each.call() == null);
    }
  }
}
