package org.countersign.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.countersign.core.Json;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.mask.SecretMask;
import org.countersign.core.sandbox.Output;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.Test;

class RunLogTest {
  private final RunLog log =
      new RunLog(
          Harnesses.adapter(Harness.CLAUDE).transcript(),
          new SecretMask(List.of(Map.entry("KEY", "plum-7741-river"))));

  @Test
  void aSecretThatOnlyShowsOnceAnEventIsReadIsMasked() {
    assertThat(shown("a plum-77\n41-river b")).isEqualTo("  a [secret KEY] b\n");
  }

  @Test
  void aSecretIsMaskedBeforeItsLineIsCut() {
    assertThat(shown("x".repeat(286) + "plum-7741-river")).endsWith("x[secret KEY]\n");
  }

  private String shown(String toolResult) {
    Map<String, String> block = Map.of("type", "tool_result", "content", toolResult);
    String event = Json.write(Map.of("type", "user", "message", Map.of("content", List.of(block))));
    log.write(Output.Stream.OUT, (event + "\n").getBytes(UTF_8));
    return log.tail();
  }
}
