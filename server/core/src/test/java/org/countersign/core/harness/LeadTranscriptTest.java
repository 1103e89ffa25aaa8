package org.countersign.core.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.Json;
import org.countersign.core.sandbox.Output;
import org.countersign.core.team.Harness;
import org.junit.jupiter.api.Test;

class LeadTranscriptTest {
  private static final String START =
      "{\"type\": \"stream_event\", \"event\": {\"type\": \"message_start\"}}\n";

  @Test
  void piecesShowAsTheyComeAndAFailedCallLeavesNothing() {
    LeadTranscript transcript = new LeadTranscript(Harness.CLAUDE);

    print(transcript, START + piece("Let me ") + piece("look."));
    assertThat(transcript.answer()).isEqualTo("Let me look.");
    print(transcript, whole("Let me look.") + START + piece("Cut sh") + START + piece("Two"));
    assertThat(transcript.answer()).isEqualTo("Let me look.\n\nTwo");
    print(
        transcript,
        whole("Two tasks.") + whole("API Error").replaceFirst("\\{", "{\"error\": \"unknown\","));
    assertThat(transcript.answer()).isEqualTo("Let me look.\n\nTwo tasks.");
  }

  @Property(tries = 100, seed = "8")
  void theAnswerIsTheSameWhereverTheOutputIsCut(@ForAll @IntRange(max = 300) int cut) {
    byte[] output =
        (START + piece("Grü") + piece("ße 🙂") + whole("Grüße 🙂") + START + piece("Zwei"))
            .getBytes(UTF_8);
    LeadTranscript transcript = new LeadTranscript(Harness.CLAUDE);

    var _ = transcript.accept(Output.Stream.OUT, Arrays.copyOf(output, cut));
    var _ = transcript.accept(Output.Stream.OUT, Arrays.copyOfRange(output, cut, output.length));

    assertThat(transcript.answer()).isEqualTo("Grüße 🙂\n\nZwei");
  }

  @Test
  void aProgramsAnswerIsItsStandardOutputUpToABound() {
    LeadTranscript transcript = new LeadTranscript(Harness.COMMAND);

    var _ = transcript.accept(Output.Stream.ERR, "A warning.".getBytes(UTF_8));
    print(transcript, "x".repeat(3 * LeadTranscript.LONGEST_ANSWER));

    assertThat(transcript.answer())
        .startsWith("xx")
        .hasSizeLessThanOrEqualTo(LeadTranscript.LONGEST_ANSWER + 1);
  }

  @Test
  void theLogNamesACallAndHoldsNothingOfItsResult() {
    Map.of(
            Harness.CLAUDE,
            """
            {"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "read_page", "input": {}}]}}
            {"type": "user", "message": {"content": [{"type": "tool_result", "content": "Medlars."}]}}
            """,
            Harness.CODEX,
            """
            {"type": "item.started", "item": {"type": "mcp_tool_call", "tool": "read_page"}}
            {"type": "item.completed", "item": {"type": "mcp_tool_call", "result": {"content": [{"text": "Medlars."}]}}}
            """)
        .forEach((harness, output) -> {
          LeadTranscript transcript = new LeadTranscript(harness);
          assertThat(
                  transcript.accept(Output.Stream.OUT, output.getBytes(UTF_8)) + transcript.flush())
              .contains("read_page")
              .doesNotContain("Medlars");
        });
  }

  private static void print(LeadTranscript transcript, String text) {
    var _ = transcript.accept(Output.Stream.OUT, text.getBytes(UTF_8));
  }

  private static String piece(String text) {
    return Json.write(
            Map.of("type", "stream_event", "event", Map.of("delta", Map.of("text", text))))
        + "\n";
  }

  private static String whole(String text) {
    return Json.write(
            Map.of(
                "type",
                "assistant",
                "message",
                Map.of("content", List.of(Map.of("type", "text", "text", text)))))
        + "\n";
  }
}
