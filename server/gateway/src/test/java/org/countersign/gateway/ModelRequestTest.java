package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.countersign.core.team.Api;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelRequestTest {
  @ParameterizedTest
  @ValueSource(strings = {"\"Model\":\"dear\"", "\"models\":[\"dear\"]"})
  void aBotThatChoosesItsModelSendsOnlyTheOneThatIsPriced(String other) {
    ModelAccess any =
        new ModelAccess(
            Api.OPENAI, URI.create("https://models.test"), "", null, false, false, false);
    ModelRequest request =
        ModelRequest.of(("{\"model\":\"cheap\"," + other + "}").getBytes(UTF_8), Endpoint.CHAT, any)
            .orElseThrow();

    assertThat(request.worstCase().model()).isEqualTo("cheap");
    assertThat(new String(request.body(), UTF_8)).isEqualTo("{\"model\":\"cheap\"}");
  }
}
