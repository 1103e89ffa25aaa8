package org.countersign.cli.standin;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class StandInModelTest {
  private static final String REQUEST =
      """
      {"model": "m", "tools": [{"name": "Bash"}], "messages": [
        {"role": "user", "content": "Do it."},
        {"role": "assistant", "content": [{"type": "text", "text": "Looking."}]},
        {"role": "user", "content": [{"type": "tool_result", "content": [{"text": "a.txt"}]}]}]}
      """;

  @Test
  void answersAPlainCallFromTheScript() throws Exception {
    try (StandInModel model = StandInModel.start("k", _ -> Reply.tool("Bash", Map.of("a", 1)))) {
      JsonNode answer = Json.MAPPER.readTree(post(model, "k").body());
      assertThat(answer.at("/content/0/input/a").asInt()).isEqualTo(1);
      assertThat(answer.path("stop_reason").asString()).isEqualTo("tool_use");
      assertThat(model.calls())
          .containsExactly(new Call("m", "Do it.", 1, "a.txt", List.of("Bash")));
    }
  }

  @Test
  void aWrongKeyAndAScriptedErrorAreFinal() throws Exception {
    try (StandInModel model = StandInModel.start("k", _ -> Reply.error(529, "Busy."))) {
      HttpResponse<String> refused = post(model, "other");
      assertThat(refused.statusCode()).isEqualTo(401);
      assertThat(refused.headers().firstValue("x-should-retry")).contains("false");
      assertThat(model.calls()).isEmpty();
      assertThat(post(model, "k").statusCode()).isEqualTo(529);
    }
  }

  @Test
  void answersChatCompletionsAndStreamsItsUsageOnlyWhenAsked() throws Exception {
    String chat =
        """
        {"model": "m", "reasoning_effort": "low", %s
         "tools": [{"type": "function", "function": {"name": "bash"}}],
         "messages": [{"role": "user", "content": "Do it."}, {"role": "tool", "content": "a.txt"}]}
        """;
    String path = "/v1/chat/completions";
    try (StandInModel model = StandInModel.start("k", _ -> Reply.tool("bash", Map.of("a", 1)))) {
      JsonNode answer = Json.MAPPER.readTree(post(model, "k", path, chat.formatted("")).body());
      assertThat(answer.at("/choices/0/message/tool_calls/0/function/arguments").asString())
          .isEqualTo("{\"a\":1}");
      assertThat(answer.at("/usage/prompt_tokens").asInt()).isEqualTo(StandInModel.INPUT_TOKENS);
      assertThat(model.calls())
          .containsExactly(new Call("m", "Do it.", 1, "a.txt", List.of("bash"), "low"));
      String streamed = "\"stream\": true,";
      assertThat(post(model, "k", path, chat.formatted(streamed)).body())
          .endsWith("data: [DONE]\n\n")
          .doesNotContain("usage");
      String asked = streamed + "\"stream_options\": {\"include_usage\": true},";
      assertThat(post(model, "k", path, chat.formatted(asked)).body()).contains("prompt_tokens");
    }
  }

  private static HttpResponse<String> post(StandInModel model, String key) throws Exception {
    return post(model, key, "/v1/messages", REQUEST);
  }

  private static HttpResponse<String> post(StandInModel model, String key, String path, String body)
      throws Exception {
    try (HttpClient client = HttpClient.newHttpClient()) {
      return client.send(
          HttpRequest.newBuilder(model.url().resolve(path))
              .header("x-api-key", key)
              .POST(HttpRequest.BodyPublishers.ofString(body))
              .build(),
          HttpResponse.BodyHandlers.ofString());
    }
  }
}
