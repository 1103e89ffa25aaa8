package org.countersign.core.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.Json;
import org.countersign.core.Sha256;
import org.countersign.core.connector.Definitions;
import org.countersign.core.connector.GivenConnector;
import org.countersign.core.connector.ToolState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** What the guard makes of connectors' tools. No command here is ever run. */
class ConnectorRulesTest {
  private static final GivenConnector MAIL =
      new GivenConnector("mail", false, List.of(), Map.of(), List.of(), true);
  private static final GuardRules RULES =
      new GuardRules(
          List.of("mcp__mail__purge"),
          Plan.NONE,
          List.of(
              MAIL,
              new GivenConnector("exec", false, List.of(), Map.of(), List.of(), true),
              new GivenConnector(
                  "my-pad", true, List.of("look-up", "tear"), Map.of(), List.of("look-up"), true)));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mcp__mail__send      | {"command": "sudo ls"}               | []
          mcp__mail.send       | {"command": "sudo ls"}               | []
          mail_send            | {"command": "sudo ls"}               | []
          exec                 | await tools.mcp__mail__send(draft()) | []
          exec                 | await tools.mcp__other__x(draft())   | [UNREADABLE]
          exec_command         | {"cmd": "sudo ls"}                   | [PRIVILEGE_ESCALATION]
          mcp__mailer__send    | {"command": "sudo ls"}               | [PRIVILEGE_ESCALATION]
          mcp__my-pad__look-up | {}                                   | []
          mcp__my_pad.look_up  | {"command": "sudo ls"}               | [PRIVILEGE_ESCALATION]
          exec                 | await tools.mcp__my_pad__tear({})    | [TOOL_ACTS]
          mcp__my-pad__burn    | {}                                   | [TOOL_NOT_GIVEN]
          """)
  void aModelsCallIsAskedAboutOnlyIfTheGatewayWillNotSeeItAgain(
      String tool, String arguments, String rules) {
    assertThat(RULES.judge(new ToolCall(tool, arguments)).rules()).hasToString(rules);
  }

  @Test
  void aToolThatReadsGetsNoSecretAndCanBeDenied() {
    String token = "gh" + "p_" + "x7Kq2LmZ9vB4nT6yR1cW8dF3hJ5sA0gE7uPi";
    assertThat(RULES.judge(call("look", Map.of("q", token))).rules())
        .containsExactly(GuardRule.SECRET);
    assertThat(RULES.judge(call("purge", Map.of())).rules())
        .containsExactly(GuardRule.DENIED_COMMAND);
  }

  @Test
  void aCallThatWouldBeMaskedIsNotShown() {
    assertThat(
            ShownCall.exactly(
                call("send", Map.of("to", List.of("plum"))), text -> text.replace("plum", "*")))
        .isEmpty();
  }

  @Test
  void aDigestIgnoresTheOrderOfMembersAndNothingElse() {
    assertThat(
            Definitions.digest(
                Json.MAPPER.readTree("{\"b\": {\"y\": 0.5, \"x\": [2, 1]}, \"a\": \"é\"}")))
        .isEqualTo(Sha256.hex("{\"a\":\"é\",\"b\":{\"x\":[2,1],\"y\":0.5}}"));
  }

  @Test
  void aLetterThatEndsInALineFeedKeepsItsLines() {
    ConnectorCall call = call("send", Map.of("text", "Dear all,\nC:\\new\n"));

    assertThat(ShownCall.exactly(call, text -> text).orElseThrow().arguments().getFirst().value())
        .isEqualTo("\"Dear all,\\n\nC:\\\\new\\n\n\"");
  }

  @Property(seed = "8", tries = 300)
  void whatIsShownCanBeReadBackToWhatIsSent(@ForAll("values") Object value) {
    ConnectorCall call = call("send", Map.of("v", value));
    String shown =
        ShownCall.exactly(call, text -> text).orElseThrow().arguments().getFirst().value();
    JsonNode read;
    try {
      read = Json.MAPPER.readTree(shown.replace("\\n\n", "\\n"));
    } catch (JacksonException plainText) {
      read = Json.MAPPER.stringNode(shown);
    }
    assertThat(read).isEqualTo(call.arguments().get("v"));
  }

  @Provide
  Arbitrary<Object> values() {
    Arbitrary<String> texts =
        Arbitraries.of("5", "true", "\"", "[", "]", " ", "\n", "\r", "\u200b", "\\u200b", "a")
            .list()
            .ofMaxSize(3)
            .map(parts -> String.join("", parts));
    return Arbitraries.oneOf(texts, texts.list().ofMaxSize(2), Arbitraries.of(5, true));
  }

  private static ConnectorCall call(String tool, Map<String, ?> arguments) {
    return new ConnectorCall(MAIL, tool, ToolState.READS, Json.MAPPER.valueToTree(arguments));
  }
}
