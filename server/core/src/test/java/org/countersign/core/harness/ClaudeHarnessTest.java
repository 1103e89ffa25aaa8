package org.countersign.core.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.core.sandbox.Output.Stream.OUT;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.harness.WorkerReport.Status;
import org.countersign.core.task.Review.Verdict;
import org.countersign.core.team.Api;
import org.countersign.core.team.Harness;
import org.countersign.core.team.Role;
import org.junit.jupiter.api.Test;

class ClaudeHarnessTest {
  private static final CommitId COMMIT = new CommitId("a".repeat(40));
  private static final HarnessAdapter ADAPTER = Harnesses.adapter(Harness.CLAUDE);
  private static final Map<String, String> APPROVAL = Map.of("verdict", "approve", "commit", "abc");
  private static final Map<String, String> CHANGES = Map.of("verdict", "changes", "commit", "abc");

  @Test
  void aModelsNameIsNeverAFlag() {
    Assignment odd =
        new Assignment(Role.WORKER, List.of(), Api.ANTHROPIC, "--bare", COMMIT, 7, false);
    assertThat(ADAPTER.launch(odd).command())
        .contains("--model=--bare", "--max-turns=7")
        .doesNotContain("--bare");
  }

  @Test
  void needsAnAnthropicProvider() {
    Assignment other = new Assignment(Role.WORKER, List.of(), Api.OPENAI, "m", COMMIT, null, false);
    assertThatThrownBy(() -> ADAPTER.launch(other)).isInstanceOf(Refusal.class);
  }

  @Property(seed = "11", tries = 40)
  void eventsBecomeLinesWhereverTheChunksEnd(@ForAll @IntRange(min = 1, max = 200) int size) {
    byte[] bytes =
        """
        {"type":"system","subtype":"init","model":"m"}
        {"type":"assistant","message":{"content":[{"type":"text","text":"Über"}]}}
        {"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"ls\\n-l"}}]}}
        {"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"no"}]}}
        {"type":{"unknown":1}}
        a stray line
        {"type":"result","num_turns":2}\
        """
            .getBytes(UTF_8);
    Transcript transcript = ADAPTER.transcript();
    StringBuilder log = new StringBuilder();
    for (int at = 0; at < bytes.length; at += size) {
      log.append(
          transcript.accept(OUT, Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + size))));
    }
    assertThat(log + transcript.flush())
        .isEqualTo(
            """
            Claude Code started with the model m.
            Über
            > Bash: ls -l
            ! no
            a stray line
            Claude Code finished in turn 2.
            """);
  }

  @Test
  void anEndlessLineIsLeftOut() {
    Transcript transcript = ADAPTER.transcript();
    assertThat(transcript.accept(OUT, new byte[EventLines.LONGEST_EVENT + 1])).isEmpty();
    assertThat(transcript.flush()).isEqualTo("(An event of 4 MiB or more was left out.)\n");
  }

  @Test
  void aVerdictCountsOnlyAfterExitZero() {
    Transcript transcript = after(Map.of("type", "result", "structured_output", APPROVAL));
    assertThat(verdict(transcript.review(0, bytes(CHANGES)))).isEqualTo(Verdict.APPROVE);
    assertThat(transcript.review(1, null)).isInstanceOf(ReviewReport.Missing.class);
  }

  @Test
  void theFileAndThenTheTextStandInForStructuredOutput() {
    Transcript transcript = saying("In {braces} and {}:\n```json\n" + Json.write(APPROVAL) + "```");
    assertThat(verdict(transcript.review(0, bytes(CHANGES)))).isEqualTo(Verdict.CHANGES);
    assertThat(verdict(transcript.review(0, null))).isEqualTo(Verdict.APPROVE);
  }

  @Test
  void twoVerdictsInTheTextOrANestedOneAreNone() {
    assertThat(saying(Json.write(CHANGES) + " or " + Json.write(APPROVAL)).review(0, null))
        .isInstanceOf(ReviewReport.Missing.class);
    assertThat(saying("The file holds " + Json.write(Map.of("x", APPROVAL))).review(0, null))
        .isInstanceOf(ReviewReport.Missing.class);
  }

  @Test
  void aWorkerThatEndsInTextIsDone() {
    String text = "It now answers {\"status\": \"blocked\"}.";
    assertThat(saying(text).worker(0, null))
        .isEqualTo(new WorkerReport(Status.DONE, text, List.of()));
    assertThat(saying("{\"status\":\"question\",\"summary\":\"Which?\"}").worker(0, null).status())
        .isEqualTo(Status.QUESTION);
  }

  @Test
  void anErrorOrNoResultIsNeverDone() {
    Transcript failed =
        after(Map.of("type", "result", "subtype", "success", "is_error", true, "result", "402"));
    assertThat(failed.worker(0, null)).isEqualTo(WorkerReport.failed("Claude Code failed: 402"));
    assertThat(ADAPTER.transcript().worker(0, null).status()).isEqualTo(Status.FAILED);
    assertThat(saying("Done.").worker(137, null).status()).isEqualTo(Status.FAILED);
  }

  @Test
  void theTurnCapIsALimit() {
    Transcript transcript =
        after(Map.of("type", "result", "subtype", "error_max_turns", "is_error", true));
    assertThat(transcript.worker(1, null).status()).isEqualTo(Status.LIMITED);
    assertThat(transcript.review(1, null)).isInstanceOf(ReviewReport.Limited.class);
  }

  private static Verdict verdict(ReviewReport report) {
    return ((ReviewReport.Given) report).verdict();
  }

  private static Transcript saying(String text) {
    return after(Map.of("type", "result", "result", text));
  }

  private static Transcript after(Map<String, ?> event) {
    Transcript transcript = ADAPTER.transcript();
    transcript.accept(OUT, bytes(event));
    transcript.flush();
    return transcript;
  }

  private static byte[] bytes(Object value) {
    return Json.write(value).getBytes(UTF_8);
  }
}
