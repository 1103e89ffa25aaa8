package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import org.countersign.cli.standin.StandInConnector;
import org.countersign.core.task.TaskState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From an empty list of connectors to a message that a person lets go, in the console. */
@Slow
class ConnectorIT {
  private static final String KEY = "quince-5521-harbour";
  private static final String WORKER =
      """
      call() { curl -s "$COUNTERSIGN_CONNECTOR_MAIL" -d '{"id": 1, "method": "tools/call", "params": {"name": "'$1'", "arguments": '"$2"'}}'; }
      call find_address '{"name": "orders"}'
      call send_message '{"to": "orders@example.org", "text": "The <b>report</b> is ready.\\n\\nRegards"}'
      echo x > docs/note.md
      """;

  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private final Installation installation = Installation.shared();

  @Test
  void itIsAddedPinnedGivenToABotAndItsSendingAllowed() {
    try (StandInConnector mail = StandInConnector.start(KEY)) {
      SampleTeam team = new SampleTeam(installation).worker(WORKER).apply();
      Visitor admin = CHROMIUM.signIn("/teams/" + team.name + "/settings/connectors");
      admin.follow("Add a connector");
      admin
          .fill("Connector name", "mail")
          .fill("Address", mail.url().toString())
          .fill("API key", KEY);
      admin.press("Test connection");
      assertThat(admin.find(".connection")).containsText("Tools that it lists: 2");
      admin.press("Review change").confirm("Save");

      admin.press("Show tools: mail");
      admin.find("summary:has-text('find_address')").click();
      admin.press("It only reads: find_address").confirm("Save");
      assertThat(admin.find("summary:has-text('find_address')")).containsText("Only reads");
      admin.follow("Bots").follow("coder");
      admin.find("summary:has-text('Connectors')").click();
      admin.fill("Connectors and tools", "mail").press("Review change").confirm("Save");
      assertThat(admin.panel("Bots")).isVisible();
      assertThat(team.cli("connector", "tools", "mail").exits(0).json().findValuesAsString("state"))
          .containsExactly("reads", "acts");

      String id = team.submit(SampleTeam.BRIEF);
      admin.open("/teams/" + team.name + "/tasks/" + id);
      assertThat(admin.find(".held-call")).containsText("The <b>report</b> is ready.");
      assertThat(mail.sent()).isEmpty();
      admin.press("Allow");

      assertThat(team.settled(id).state()).isEqualTo(TaskState.READY);
      assertThat(mail.sent()).hasSize(1);
    }
  }
}
