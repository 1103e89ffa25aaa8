package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.gateway.Sample.CHAT;
import static org.countersign.gateway.Sample.MESSAGES;
import static org.countersign.gateway.Sample.RESPONSES;
import static org.countersign.gateway.Sample.event;
import static org.countersign.gateway.Sample.json;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.countersign.core.guard.ToolCall;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Each kind of call is found, and what cannot be read for certain does not pass. */
class GuardedAnswerTest {
  private static final List<ToolCall> PLUM =
      List.of(new ToolCall("Bash", json("{'command':'plum'}")));
  private static final Ruling DENIED = new Ruling.Denied("no plums", "Plums are sour.");

  private final RecordedEvents events = new RecordedEvents();
  private final List<ToolCall> judged = new ArrayList<>();
  private Guard guard = _ -> Ruling.ALLOWED;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'type':'function_call','namespace':'mcp__db','name':'drop','arguments':'{\\'a\\':\\'plum\\'}' | mcp__db.drop | {'a':'plum'}
          'type':'custom_tool_call','name':'apply_patch','input':'*** plum' | apply_patch | *** plum
          'type':'local_shell_call','action':{'command':['plum']} | local_shell | {'command':['plum']}
          'type':'shell_call','action':{'commands':['plum']} | shell | {'commands':['plum']}
          'type':'apply_patch_call','operation':{'path':'plum'} | apply_patch | {'path':'plum'}
          'type':'computer_call','actions':[{'text':'plum'}] | computer | {'actions':[{'text':'plum'}]}
          'type':'tool_search_call','arguments':{'query':'plum'} | tool_search | {'query':'plum'}
          'type':'mcp_call','server_label':'db','name':'plum','arguments':'' | db.plum | {}
          'type':'mcp_approval_request','server_label':'db','name':'plum','arguments':'{}' | db.plum | {}
          """)
  void eachKindOfItemIsJudgedOnceAndTakenOutOfEveryCopy(
      String members, String name, String arguments) throws Unreadable {
    guard = _ -> DENIED;
    String item = "{'id':'x_1','call_id':'c'," + members + "}";
    String stream =
        event("{'type':'response.output_item.done','item':" + item + "}")
            + event("{'type':'response.completed','response':{'output':[" + item + "]}}");

    assertThat(pass(RESPONSES, stream).replace("no plums", "").replace("no_plums", ""))
        .doesNotContain("plum")
        .contains(
            json("'call_id':'c','name':'denied_by_rule_'"),
            "Plums are sour.",
            name.equals("apply_patch") && members.contains("custom") ? "x_1" : "fc_1");
    assertThat(judged).containsExactly(new ToolCall(name, json(arguments)));
  }

  @Test
  void aClosingCopyThatDiffersIsJudgedByItself() throws Unreadable {
    guard = call -> call.equals(PLUM.getFirst()) ? DENIED : Ruling.ALLOWED;
    String stream = RESPONSES.calls(List.of(new ToolCall("Bash", "{}"))) + RESPONSES.ending(PLUM);
    assertThat(pass(RESPONSES, stream))
        .doesNotContain("command")
        .contains("Bash", "denied_by_rule");
  }

  @Test
  void theCallsOfSeveralChoicesAreKeptApartHoweverTheyInterleave() throws Unreadable {
    guard = call -> call.arguments().contains("pear") ? DENIED : Ruling.ALLOWED;
    String piece =
        "{'choices':[{'index':%s,'delta':{'tool_calls':[{'index':0,'custom':{'name':'sh','input':%s}}]},'logprobs':%3$s}]}";
    String stream =
        event(piece, 0, "pe", "pe")
            + event(piece, 1, "fi", "fi")
            + event(piece, 0, "ar", "ar")
            + event(piece, 1, "g", "g")
            + event(
                "{'choices':[{'index':2,'delta':{'function_call':{'name':'old','arguments':'{\\'pear\\':1}'}}}]}")
            + "data: [DONE]\n\n";

    assertThat(pass(CHAT, stream))
        .contains(event(piece, 1, "fi", "fi"))
        .doesNotContain("\"pe\"", "\"ar\"", "pear", "\"old\"");
    assertThat(judged)
        .containsExactly(
            new ToolCall("sh", "pear"),
            new ToolCall("sh", "fig"),
            new ToolCall("old", json("{'pear':1}")));
  }

  @Test
  void wholeChatCallsWithoutAnIndexAreToldApartByTheirIds() throws Unreadable {
    String call =
        "{'choices':[{'delta':{'tool_calls':[{'id':%s,'function':{'name':'sh','arguments':{'n':%s}}}]},'finish_reason':'tool_calls'}]}";
    String stream = event(call, "a", 1) + event(call, "b", 2);
    assertThat(pass(CHAT, stream)).isEqualTo(stream);
    assertThat(judged)
        .extracting(ToolCall::arguments)
        .containsExactly(json("{'n':1}"), json("{'n':2}"));
  }

  /** As llama.cpp sends them: no item has an id or an index, and all end after the last piece. */
  @Test
  void thePiecesOfAResponseFindTheirCallByItsCallId() throws Unreadable {
    String item =
        "{'type':%s,'item':{'type':'function_call','call_id':%s,'name':'sh','arguments':%s}}";
    String piece = "{'type':'response.function_call_arguments.delta','item_id':%s,'delta':%s}";
    String fig = json("{'a':'fig'}");
    String pear = json("{'a':'pear'}");
    String stream =
        event(item, "response.output_item.added", "fc_a", "")
            + event(piece, "fc_a", fig)
            + event(item, "response.output_item.added", "fc_b", "")
            + event(piece, "fc_b", pear)
            + event(item, "response.output_item.done", "fc_a", fig)
            + event(item, "response.output_item.done", "fc_b", pear)
            + event("{'type':'response.completed','response':{}}");

    assertThat(pass(RESPONSES, stream)).isEqualTo(stream);
    assertThat(judged).containsExactly(new ToolCall("sh", fig), new ToolCall("sh", pear));
    guard = call -> call.arguments().equals(pear) ? DENIED : Ruling.ALLOWED;
    assertThat(pass(RESPONSES, stream)).contains(event(piece, "fc_a", fig)).doesNotContain("pear");
  }

  @Test
  void aChatCallsNameMayComeAfterItsId() throws Unreadable {
    String piece = "{'choices':[{'delta':{'tool_calls':[{'index':0,%s}]}}]}";
    String stream =
        event(piece.formatted("'id':'a','type':'function','function':{'name':null}"))
            + event(piece.formatted("'function':{'name':'sh','arguments':'{}'}"))
            + "data: [DONE]\n\n";

    assertThat(pass(CHAT, stream)).isEqualTo(stream);
    assertThat(judged).containsExactly(new ToolCall("sh", "{}"));
    guard = _ -> DENIED;
    assertThat(pass(CHAT, stream)).contains("denied_by_rule").doesNotContain("\"sh\"");
  }

  @Test
  void dataOnSeveralLinesIsJoinedAndEscapesAreRead() throws Unreadable {
    String stream =
        "\uFEFF: hello\n"
            + MESSAGES.stream(PLUM)
                .replace(",\"index\"", ",\ndata:\"index\"")
                .replace("tool_use", "tool\\u005fuse")
                .stripTrailing();
    assertThat(pass(MESSAGES, stream)).isEqualTo(stream);
    assertThat(judged).isEqualTo(PLUM);
  }

  @Test
  void textAfterAnAllowedCallAndTheProvidersOwnSearchDoNotWaitForTheEnd() throws Unreadable {
    String stream =
        MESSAGES.calls(PLUM)
            + event("{'type':'content_block_start','index':2,'content_block':{'type':'thinking'}}")
            + event(
                "{'type':'content_block_start','index':3,'content_block':{'type':'server_tool_use','name':'web_search'}}")
            + event("{'type':'content_block_delta','index':3,'delta':{'partial_json':'{}'}}")
            + event(
                "{'type':'content_block_start','index':4,'content_block':{'type':'compaction','content':''}}");
    try (GuardedAnswer answer = open(MESSAGES)) {
      assertThat(answer.accept(stream.getBytes(UTF_8))).asString(UTF_8).isEqualTo(stream);
    }
    assertThat(judged).isEqualTo(PLUM);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'a':'ls','a':'plum'}", "{'a':'plum", "['plum']", "{}{'a':'plum'}"})
  void argumentsThatClientsWouldReadDifferentlyAreDeniedUnasked(String arguments)
      throws Unreadable {
    for (Sample api : Sample.values()) {
      assertDeniedUnasked(
          api, api.stream(List.of(new ToolCall("Bash", json(arguments)))), "call-unreadable");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCallThatIsTooLargeIsDeniedUnasked(Sample api) throws Unreadable {
    String arguments = json("{'plum':%s}", "x".repeat(PendingCall.LONGEST));
    assertDeniedUnasked(
        api, api.stream(List.of(new ToolCall("Bash", arguments))), "call-too-large");
  }

  @Test
  void aCallWhoseCopiesDisagreeIsDeniedUnasked() throws Unreadable {
    assertDeniedUnasked(
        MESSAGES,
        MESSAGES.stream(PLUM).replace(json("'input':{}"), json("'input':{'a':1}")),
        "call-unreadable");
    assertDeniedUnasked(
        RESPONSES,
        RESPONSES.stream(PLUM)
            .replace("plum", "pear")
            .replace(json("'delta':'{"), json("'delta':'{\\'plum\\':1,")),
        "call-unreadable");
    assertDeniedUnasked(
        RESPONSES, RESPONSES.stream(PLUM).replaceFirst("Bash", "Read"), "call-unreadable");
    assertDeniedUnasked(
        CHAT,
        CHAT.stream(PLUM).replace(json("{'arguments'"), json("{'name':'x','arguments'")),
        "call-unreadable");
  }

  @Test
  void aCallThatTheModelDidNotFinishIsDeniedUnasked() throws Unreadable {
    assertDeniedUnasked(
        MESSAGES,
        MESSAGES.stream(PLUM).replace(event("{'type':'content_block_stop','index':1}"), ""),
        "call-cut");
    assertDeniedUnasked(
        RESPONSES,
        RESPONSES.stream(PLUM).replace(json("'name':"), json("'status':'incomplete','name':")),
        "call-cut");
    assertDeniedUnasked(
        CHAT, CHAT.stream(PLUM).replace(json(":'tool_calls'"), json(":'length'")), "call-cut");
  }

  @ParameterizedTest
  @CsvSource({"MESSAGES, tool_use", "RESPONSES, function_call", "CHAT, function"})
  void aCallOfAnUnknownKindIsDeniedUnasked(Sample api, String kind) throws Unreadable {
    assertDeniedUnasked(
        api,
        api.stream(PLUM).replace(json("'type':%s", kind), json("'type':'novel'")),
        "call-unknown");
  }

  @ParameterizedTest
  @EnumSource
  void aGuardThatFailsDenies(Sample api) throws Unreadable {
    Guard throwing =
        _ -> {
          throw new IllegalStateException("The test's database is down.");
        };
    for (Guard failing :
        List.of(
            throwing,
            _ -> null,
            _ -> new Ruling.Held(CompletableFuture.failedFuture(new IOException())))) {
      guard = failing;
      assertThat(pass(api, api.stream(PLUM)))
          .contains("denied_by_rule_guard-unavailable")
          .doesNotContain("Bash");
    }
  }

  @Test
  void anErrorDropsTheCallsBeforeItAndItsOwnCopies() throws Unreadable {
    String error = event("{'type':'error','error':{'type':'overloaded_error'}}");
    assertThat(pass(MESSAGES, MESSAGES.calls(PLUM) + error + MESSAGES.stream(PLUM)))
        .isEqualTo(error);
    assertThat(pass(CHAT, CHAT.calls(PLUM) + error)).isEqualTo(error);
    assertThat(pass(RESPONSES, RESPONSES.stream(PLUM).replace("completed", "failed")))
        .contains("response.failed")
        .doesNotContain("Bash");
    assertThat(judged).isEmpty();
  }

  static Stream<Arguments> unreadable() {
    String delta =
        event(
            "{'type':'content_block_delta','index':1,'delta':{'type':'input_json_delta','partial_json':' '}}");
    return Stream.of(
        Arguments.of(
            MESSAGES,
            "data: {\"type\":\"ping\",\"type\":\"content_block_start\"}\n\n",
            "no member repeated"),
        Arguments.of(MESSAGES, MESSAGES.plain(PLUM), "belongs in no event stream"),
        Arguments.of(MESSAGES, delta, "has not begun"),
        Arguments.of(MESSAGES, MESSAGES.calls(PLUM) + delta, "after its end"),
        Arguments.of(MESSAGES, MESSAGES.calls(PLUM).repeat(2), "no index of its own"),
        Arguments.of(
            MESSAGES,
            MESSAGES.stream(PLUM).replace("event: content_block_delta", "event: ping"),
            "another event's name"),
        Arguments.of(MESSAGES, event("{'type':'tool_start'}"), "unknown event"),
        Arguments.of(MESSAGES, MESSAGES.calls(PLUM), "ends in the middle"),
        Arguments.of(CHAT, CHAT.calls(PLUM), "ends in the middle"),
        Arguments.of(CHAT, event(CHAT.plain(PLUM)), "where none belongs"),
        Arguments.of(
            CHAT,
            CHAT.calls(Collections.nCopies(Calls.MOST + 1, PLUM.getFirst())),
            "more than 256"),
        Arguments.of(
            RESPONSES,
            event("{'type':'response.function_call_arguments.delta'}"),
            "has not begun"));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @MethodSource("unreadable")
  void anAnswerWhoseCallsCannotBeToldIsStopped(Sample api, String stream, String cause) {
    assertThatThrownBy(() -> pass(api, stream))
        .isInstanceOf(Unreadable.class)
        .hasMessageContaining(cause);
    assertThat(judged).isEmpty();
  }

  @Test
  void oneHeartbeatAMinuteIsAnEventThatClaudeCodeCountsAsProgress() throws Unreadable {
    try (GuardedAnswer answer = open(MESSAGES)) {
      answer.accept(MESSAGES.beginning().getBytes(UTF_8));
      assertThat(Stream.generate(() -> new String(answer.heartbeat(), UTF_8)).limit(120))
          .filteredOn(beat -> !beat.startsWith("event: ping"))
          .hasSize(2)
          .allMatch(beat -> beat.startsWith("event: message_delta"));
    }
  }

  @Test
  void aRunsAnswersShareOneBoundWhichTextDoesNotUseUp() throws Unreadable {
    Allowance room = new Allowance(2000);
    GuardedAnswer first = new GuardedAnswer(Endpoint.CHAT, true, new Calls(guard, _ -> {}), room);
    GuardedAnswer second = new GuardedAnswer(Endpoint.CHAT, false, new Calls(guard, _ -> {}), room);
    for (int i = 0; i < 100; i++) {
      first.accept(CHAT.beginning().getBytes(UTF_8));
    }
    first.accept(CHAT.calls(PLUM).getBytes(UTF_8));
    assertThatThrownBy(() -> second.accept(new byte[2000])).hasMessageContaining("too large");
    first.close();
    assertThat(second.accept(new byte[2000])).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'messages':[{'content':[{'id':'a','name':%s,'input':%s}]},{'content':[{'tool_use_id':'b','content':'kept'},{'tool_use_id':'a','content':'No such tool'}]}]}",
        "{'input':[{'call_id':'a','name':%s,'arguments':%3$s},{'call_id':'b','output':'kept'},{'call_id':'a','output':'No such tool'}]}",
        "{'messages':[{'tool_calls':[{'id':'a','function':{'name':%s,'arguments':%3$s}}]},{'tool_call_id':'a','content':'No such tool'},{'tool_call_id':'a','content':'kept'}]}"
      })
  void theModelGetsTheNoticeAsTheCallsResult(String template) {
    ObjectNode notice = Denials.arguments(Denials.CUT);
    ObjectNode request =
        Exact.object(json(template, Denials.name(Denials.CUT), notice, notice.toString()));
    assertThat(Denials.explainIn(request)).isTrue();
    assertThat(request.toString()).contains("kept").doesNotContain("No such tool");
  }

  private void assertDeniedUnasked(Sample api, String stream, String rule) throws Unreadable {
    assertThat(pass(api, stream))
        .as(api.name())
        .contains("denied_by_rule_" + rule)
        .doesNotContain("plum", "Bash");
    assertThat(judged).isEmpty();
    assertThat(events.notes.getLast()).contains(rule).doesNotContain("plum");
  }

  private GuardedAnswer open(Sample api) {
    Guard recording =
        call -> {
          judged.add(call);
          return guard.judge(call);
        };
    return new HeldAnswers(recording, events).guard(api.endpoint, true);
  }

  private String pass(Sample api, String stream) throws Unreadable {
    try (GuardedAnswer answer = open(api)) {
      return new String(answer.accept(stream.getBytes(UTF_8)), UTF_8)
          + new String(answer.finish(), UTF_8);
    }
  }
}
