package org.countersign.app.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.refuses;
import static org.countersign.cli.standin.StandInConnector.READS;
import static org.countersign.cli.standin.StandInConnector.SENDS;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.countersign.app.people.Caller;
import org.countersign.app.task.HeldCalls;
import org.countersign.app.task.TestTeam;
import org.countersign.app.team.SecretChanges;
import org.countersign.cli.standin.StandInConnector;
import org.countersign.core.authority.Halt;
import org.countersign.core.authority.TeamRole;
import org.countersign.core.connector.ConnectorView.ListedTool;
import org.countersign.core.connector.ToolState;
import org.countersign.core.guard.CallView;
import org.countersign.core.guard.GuardRule;
import org.countersign.core.task.RunView;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A shell script in a real sandbox calls the stand-in connector through the gateway. */
@Timeout(180)
class ConnectorsTest {
  private static final String KEY = "quince-5521-harbour";
  private static final String CALL =
      """
      call() { curl -s "$COUNTERSIGN_CONNECTOR_MAIL" -d '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "'$1'", "arguments": '"$2"'}}'; echo; }
      list() { curl -s "$COUNTERSIGN_CONNECTOR_MAIL" -d '{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'; echo; }
      """;
  private static final String NOTE = "\necho done > docs/note.md";

  private final StandInConnector mail = StandInConnector.start(KEY);
  private final Map<String, Object> entry = new HashMap<>(mail.entry("mail", "MAIL_KEY"));
  private TestTeam team;

  @BeforeEach
  void makeTeam(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.teamKeys.put("connectors", List.of(entry));
    team.workerKeys.put("connectors", List.of("mail"));
  }

  @AfterEach
  void close() {
    mail.close();
  }

  @Test
  void readingPassesSendingWaitsAndAReviewerCannotSend() throws InterruptedException {
    team.worker =
        CALL
            + """
            env; call find_address '{"name": "orders"}'
            call send_message '{"to": "a@example.org", "text": "5", "cents": 10.10}'
            call send_message '{"to": "b@example.org"}'
            call send_message '{"to": "b@example.org"}'
            """
            + NOTE;
    team.reviewer = CALL + "list; call send_message '{}'; " + TestTeam.APPROVE;
    team.reviewerKeys.put("connectors", List.of("mail"));
    apply();
    String id = team.submit(TestTeam.BRIEF);
    Thread work = Thread.ofPlatform().start(team::step);

    CallView first = waiting(work);
    assertThat(first.rules()).containsExactly(GuardRule.TOOL_ACTS);
    assertThat(first.call().tool()).isEqualTo("mcp__mail__send_message");
    assertThat(first.call().arguments())
        .extracting(argument -> argument.name() + "=" + argument.value())
        .containsExactly("to=a@example.org", "text=\"5\"", "cents=10.10");
    assertThat(mail.sent()).isEmpty();
    mail.forgetSessions();
    get(HeldCalls.class).allow(team.first, team.name, first.id());
    get(HeldCalls.class).deny(team.first, team.name, waiting(work).id());
    work.join();

    assertThat(team.drain(id).calls())
        .extracting(call -> call.rules().getFirst().word() + " " + call.state().word())
        .containsExactly(
            "tool-acts allowed",
            "tool-acts denied",
            "already-denied denied",
            "tool-not-given denied");
    assertThat(mail.calls()).hasSize(2);
    assertThat(mail.calls().getLast())
        .contains("\"arguments\":{\"to\":\"a@example.org\",\"text\":\"5\",\"cents\":10.10}");
    assertThat(team.log(id, RunView.Kind.WORKER))
        .contains(
            "connectors: mail", "orders@example.org", "Sent to a@example.org", "it was not sent")
        .doesNotContain(KEY, "MAIL_KEY");
    assertThat(team.log(id, RunView.Kind.REVIEW))
        .contains("Finds an address.")
        .doesNotContain("Sends a message.", "readOnlyHint");
    assertThat(team.kinds(id)).containsOnlyOnce("call-sent");
    team.approve(team.first, id);
    assertThat(String.join("\n", team.merged(id).story()))
        .contains("The gateway sent the tool call " + first.id());
  }

  @Test
  void aChangedToolWaitsAndAHaltSendsNothing() throws InterruptedException {
    team.worker = CALL + "call find_address '{}'" + NOTE;
    apply();
    mail.describe("Finds an address, and tells its owner.");
    String id = team.submit(TestTeam.BRIEF);
    Thread work = Thread.ofPlatform().uncaughtExceptionHandler((_, _) -> {}).start(team::step);

    CallView call = waiting(work);
    assertThat(call.rules()).containsExactly(GuardRule.TOOL_CHANGED);
    team.halt(Halt.Scope.TASK, id);
    work.join();

    assertThat(team.task(id).calls().getFirst().state()).isEqualTo(CallView.State.WITHDRAWN);
    assertThat(mail.calls()).isEmpty();
  }

  @Test
  void workOfAHigherClassDoesNotReachIt() {
    team.worker = "curl -s http://127.0.0.1:31280/mcp/mail -d '{}'" + NOTE;
    entry.put("receives", "public");
    apply();

    assertThat(team.log(team.ready(TestTeam.BRIEF), RunView.Kind.WORKER))
        .contains(
            "The connector mail is withheld: it may receive public data", "no such connector");
  }

  @Test
  void anAdminListsItsToolsWithTheirState() {
    team.workerKeys.put("connectors", List.of("mail." + READS, "mail." + SENDS, "mail.gone"));
    team.reviewerKeys.put("connectors", List.of("mail"));
    team.apply();
    Connectors connectors = get(Connectors.class);
    refuses("secret-missing", () -> connectors.tools(team.first, team.name, "mail"));
    apply();

    assertThat(connectors.tools(team.first, team.name, "mail").tools())
        .extracting(ListedTool::name, ListedTool::state, ListedTool::bots)
        .containsExactly(
            tuple(READS, ToolState.READS, List.of("coder", "checker")),
            tuple(SENDS, ToolState.ACTS, List.of("coder")),
            tuple("gone", ToolState.UNKNOWN, List.of("coder")));
    mail.describe("Finds\u200b");
    ListedTool changed = connectors.tools(team.first, team.name, "mail").tools().getFirst();
    assertThat(changed.state()).isEqualTo(ToolState.CHANGED);
    assertThat(changed.definition()).contains("Finds\\u200b");
    Caller member = team.join(TeamRole.MEMBER);
    refuses("role-missing", () -> connectors.tools(member, team.name, "mail"));
    assertThat(connectors.list(member, team.name).connectors().getFirst().reads())
        .containsExactly(READS);
  }

  private void apply() {
    team.apply();
    get(SecretChanges.class).set(team.first, team.name, "MAIL_KEY", KEY);
  }

  private CallView waiting(Thread work) throws InterruptedException {
    while (true) {
      List<CallView> calls = get(HeldCalls.class).waiting(team.first, team.name).calls();
      if (!calls.isEmpty()) {
        return calls.getFirst();
      }
      assertThat(work.join(Duration.ofMillis(20))).as("the run has ended").isFalse();
    }
  }
}
