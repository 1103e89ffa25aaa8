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

  private static HttpResponse<String> post(StandInModel model, String key) throws Exception {
    try (HttpClient client = HttpClient.newHttpClient()) {
      return client.send(
          HttpRequest.newBuilder(model.url().resolve("/v1/messages"))
              .header("x-api-key", key)
              .POST(HttpRequest.BodyPublishers.ofString(REQUEST))
              .build(),
          HttpResponse.BodyHandlers.ofString());
    }
  }
}
