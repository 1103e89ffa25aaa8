package org.countersign.app.lead;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.task.Services.get;
import static org.countersign.app.task.TestTeam.BRIEF;
import static org.countersign.app.task.TestTeam.refuses;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.countersign.app.people.Caller;
import org.countersign.app.people.Scope;
import org.countersign.app.people.TokenLimits;
import org.countersign.app.task.Services;
import org.countersign.app.task.TestTeam;
import org.countersign.core.Json;
import org.countersign.core.team.DataClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class McpServerTest {
  private final TestTeam team;
  private final Asker person;
  private final Asker lead;

  McpServerTest(@TempDir Path folder) {
    team = new TestTeam(folder);
    team.worker =
        """
        if grep -q Ask $COUNTERSIGN_BRIEF; then echo '{"status": "question", "summary": "Which colour?"}' > $COUNTERSIGN_RESULT
        elif grep -q Offer $COUNTERSIGN_BRIEF; then echo '{"status": "question", "summary": "Which size?", "options": ["S", "L"]}' > $COUNTERSIGN_RESULT
        else echo quince > docs/note.md; fi\
        """;
    team.apply();
    person = Asker.person(team.first, team.name);
    lead =
        Asker.lead(
            team.first, team.name, new Asker.Bot("lead", DataClass.INTERNAL, UUID.randomUUID()));
  }

  private static JsonNode send(Asker asker, String method, Map<String, ?> params) {
    String message =
        Json.write(Map.of("jsonrpc", "2.0", "id", 7, "method", method, "params", params));
    return Json.MAPPER.readTree(get(McpServer.class).answer(asker, message).orElseThrow());
  }

  private static String call(Asker asker, String tool, Map<String, ?> arguments) {
    JsonNode answer = send(asker, "tools/call", Map.of("name", tool, "arguments", arguments));
    return answer.has("error")
        ? answer.at("/error/message").asString()
        : (answer.at("/result/isError").asBoolean() ? "refused " : "")
            + answer.at("/result/content/0/text").asString();
  }

  private static List<String> tools(Asker asker) {
    return send(asker, "tools/list", Map.of())
        .at("/result/tools")
        .valueStream()
        .map(tool -> tool.path("name").asString())
        .toList();
  }

  @Test
  void aPersonsClientDispatchesAndReadsTheResultAsData() {
    assertThat(call(person, "dispatch", Map.of("brief", BRIEF))).contains("\"task\":\"T-1\"");
    team.drain("T-1");

    assertThat(call(person, "read_task", Map.of("task", "T-1")))
        .startsWith("<quoted-")
        .contains("\"state\":\"ready\"", "\"gate_is_green\":true", "A finding.");
    assertThat(call(person, "read_diff", Map.of("task", "T-1"))).contains("+quince");
    assertThat(call(lead, "read_diff", Map.of("task", "T-1")))
        .contains("added docs/note.md")
        .doesNotContain("quince");
    assertThat(call(lead, "read_board", Map.of("state", "ready")))
        .contains("Write a note.", "coder (worker)");
    team.approve(team.first, "T-1");
    team.merged("T-1");
    assertThat(call(lead, "report", Map.of())).contains("\"merged\":[{\"id\":\"T-1\"");
  }

  @Test
  void theLeadBotOnlyDraftsAndATokenThatReadsOnlyReads() {
    Asker reader =
        Asker.person(
            new Caller(
                team.first.organisation(),
                team.first.person(),
                new TokenLimits(Set.of(Scope.READ), false, null)),
            team.name);

    assertThat(tools(person))
        .doesNotHaveDuplicates()
        .noneMatch(
            name -> name.matches(".*(approv|waive|allow|clear|grant|retract|choose|exempt).*"));
    assertThat(person.caller().may(Scope.APPROVE) || person.caller().may(Scope.ADMIN)).isFalse();
    assertThat(tools(lead)).contains("draft_brief").doesNotContain("dispatch", "answer_question");
    assertThat(call(lead, "draft_brief", Map.of("brief", BRIEF))).contains("D-1");
    assertThat(call(lead, "dispatch", Map.of("draft", "D-1"))).startsWith("You have no tool");
    assertThat(get(LeadTools.class).offeredTo(person))
        .filteredOn(tool -> tool.effect() != LeadTool.Effect.READS)
        .hasSizeGreaterThan(2)
        .allSatisfy(
            tool -> assertThat(call(reader, tool.name(), Map.of())).startsWith("You have no tool"));
    assertThat(call(reader, "read_board", Map.of())).contains("\"tasks\":[]", "D-1");
    assertThat(call(person, "dispatch", Map.of("draft", "D-1"))).contains("T-1");
    Asker outsider = Asker.person(Services.newPerson(team.first.organisation(), false), team.name);
    refuses("team-unknown", () -> tools(outsider));
  }

  @Test
  void questionsAreCollectedAndADecisionIsNotAnsweredByATool() {
    team.drain(team.submit(BRIEF + " Ask."));
    team.drain(team.submit(BRIEF + " Offer."));

    assertThat(call(lead, "collect_questions", Map.of()))
        .contains("Which colour?", "DEC-1")
        .containsOnlyOnce("Which size?");
    assertThat(call(person, "answer_question", Map.of("task", "T-2", "answer", "L")))
        .startsWith("refused")
        .contains("person-needed");
    assertThat(call(person, "answer_question", Map.of("task", "T-1", "answer", "Red.")))
        .contains("queued");
  }

  @Test
  void theLeadBotIsShownNothingAboveItsProvidersDataClass() {
    team.drain(team.submit("Data class: confidential\n" + BRIEF + " Offer."));
    team.drain(team.submit(BRIEF + " Ask."));
    assertThat(call(lead, "read_board", Map.of())).contains("T-2").doesNotContain("T-1");
    team.repository.put("data_class", "secret");
    team.apply();

    for (String tool : List.of("read_board", "collect_questions", "report")) {
      assertThat(call(person, tool, Map.of())).contains("Which size?", "Which colour?");
      assertThat(call(lead, tool, Map.of())).doesNotContain("Which", "note", "refused");
    }
    assertThat(call(lead, "read_task", Map.of("task", "T-1"))).contains("data-class");
    assertThat(call(lead, "read_diff", Map.of("task", "T-1"))).contains("data-class");
  }

  @Test
  void whatIsNoProperCallGetsItsError() {
    McpServer server = get(McpServer.class);
    Map.of(
            "{",
            -32700,
            "",
            -32600,
            "[]",
            -32600,
            "{\"id\": 1, \"method\": \"ping\"}",
            -32600,
            "{\"jsonrpc\": \"2.0\", \"id\": null, \"method\": \"ping\"}",
            -32600,
            "{\"jsonrpc\": \"2.0\", \"id\": \"a\", \"method\": \"resources/list\"}",
            -32601,
            "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"tools/call\", \"params\": 3}",
            -32602)
        .forEach((message, code) ->
            assertThat(server.answer(person, message).orElseThrow())
                .as(message)
                .contains("\"code\":" + code));

    // Without an id it is a notification, which must not be carried out.
    assertThat(
            server.answer(
                person,
                Json.write(
                    Map.of(
                        "jsonrpc",
                        "2.0",
                        "method",
                        "tools/call",
                        "params",
                        Map.of("name", "dispatch", "arguments", Map.of("brief", BRIEF))))))
        .isEmpty();
    assertThat(team.takeJobs()).isEmpty();
    assertThat(
            send(person, "initialize", Map.of("protocolVersion", "2025-06-18"))
                .at("/result/protocolVersion")
                .asString())
        .isEqualTo("2025-06-18");
    assertThat(
            send(person, "initialize", Map.of("protocolVersion", "1999"))
                .at("/result/protocolVersion")
                .asString())
        .isEqualTo("2025-11-25");
    for (Map<String, ?> arguments :
        List.<Map<String, ?>>of(
            Map.of(), Map.of("task", 1), Map.of("task", "T-1", "team", "other"))) {
      assertThat(call(person, "read_task", arguments)).contains("bad-argument");
    }
    assertThat(call(person, "report", Map.of("hours", 0))).contains("bad-argument");
    assertThat(call(person, "dispatch", Map.of("brief", "Paths: **")))
        .startsWith("refused")
        .contains("Objective");
  }
}
