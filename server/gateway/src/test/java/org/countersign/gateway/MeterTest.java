package org.countersign.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.team.Api;
import org.junit.jupiter.api.Test;

class MeterTest {
  static final String START =
      """
      event: message_start
      data: {"type":"message_start","message":{"usage":{"input_tokens":100,"output_tokens":1,\
      "cache_creation_input_tokens":20,"cache_read_input_tokens":30}}}

      """;
  static final String END =
      """
      data: {"type":"message_delta","usage":{"input_tokens":null,"output_tokens":7}}

      data: {"type":"message_stop"}

      """;

  @Property(seed = "17", tries = 50)
  void readsAMessageStreamWhereverItIsSplit(@ForAll @IntRange(min = 1, max = 99) int size) {
    byte[] stream = (START + END).replace("\n", "\r\n").getBytes(UTF_8);
    Meter meter = new Meter(Api.ANTHROPIC, true);
    for (int at = 0; at < stream.length; at += size) {
      meter.accept(Arrays.copyOfRange(stream, at, Math.min(stream.length, at + size)));
    }
    assertThat(meter.settle()).isEqualTo(new Usage(100, 7, 30, 20));
  }

  @Test
  void takesTheCachedPartOutOfOpenAisInput() {
    String responses =
        """
        data: {"type":"response.completed","response":{"usage":{"input_tokens":100,\
        "input_tokens_details":{"cached_tokens":30,"cache_write_tokens":20},"output_tokens":7}}}
        """;
    String chat =
        """
        {"usage":{"prompt_tokens":100,"prompt_tokens_details":{"cached_tokens":30},
        "completion_tokens":7}}
        """;
    assertThat(usage(true, responses)).isEqualTo(new Usage(50, 7, 30, 20));
    assertThat(usage(false, chat)).isEqualTo(new Usage(70, 7, 30, 0));
  }

  @Test
  void estimatesWhatWasNotReported() {
    assertThat(usage(true, "data: {\"choices\":[],\"usage\":null}\n\n".repeat(9)))
        .isEqualTo(new Usage(0, 9, 0, 0));
  }

  @Test
  void oddFiguresNeverLowerTheSpend() {
    assertThat(usage(false, "{\"usage\":{\"input_tokens\":-5,\"output_tokens\":{}}}").total())
        .isZero();
  }

  private static Usage usage(boolean streamed, String answer) {
    Meter meter = new Meter(Api.OPENAI, streamed);
    meter.accept(answer.getBytes(UTF_8));
    return meter.settle();
  }
}
