package org.countersign.core.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.core.sandbox.Output.Stream.ERR;
import static org.countersign.core.sandbox.Output.Stream.OUT;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.harness.WorkerReport.Status;
import org.countersign.core.sandbox.SandboxPaths;
import org.countersign.core.task.Review.Verdict;
import org.countersign.core.team.Api;
import org.countersign.core.team.Harness;
import org.countersign.core.team.Role;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandHarnessTest {
  private static final CommitId COMMIT = new CommitId("a".repeat(40));
  private static final HarnessAdapter ADAPTER = Harnesses.adapter(Harness.COMMAND);
  private static final String APPROVAL = "{\"verdict\":\"Approve\",\"commit\":\"abcdef1\"}";

  @Test
  void aWorkerWithoutAProviderGetsFourVariables() {
    assertThat(
            ADAPTER.launch(
                new Assignment(Role.WORKER, List.of("w"), null, null, COMMIT, null, false)))
        .isEqualTo(
            new Launch(
                List.of("w"),
                Map.of(
                    "COUNTERSIGN_BRIEF", SandboxPaths.BRIEF,
                    "COUNTERSIGN_PROMPT", SandboxPaths.PROMPT,
                    "COUNTERSIGN_COMMIT", COMMIT.hex(),
                    "COUNTERSIGN_RESULT", SandboxPaths.RESULT),
                false));
  }

  @Test
  void aReviewerGetsTheBaseAndItsProvider() {
    Assignment review =
        new Assignment(Role.REVIEW, List.of("r"), Api.OPENAI, "m", COMMIT, null, false);
    assertThat(ADAPTER.launch(review).environment())
        .containsEntry("COUNTERSIGN_BASE", SandboxPaths.BASE)
        .containsEntry("COUNTERSIGN_MODEL", "m")
        .containsEntry("OPENAI_BASE_URL", SandboxPaths.GATEWAY_URL + "/v1")
        .containsKey("OPENAI_API_KEY");
  }

  @Property(seed = "3", tries = 30)
  void charactersSurviveAnyChunking(@ForAll @IntRange(min = 1, max = 9) int size) {
    byte[] bytes = "añ€😀\0z".getBytes(UTF_8);
    Transcript transcript = ADAPTER.transcript();
    StringBuilder log = new StringBuilder();
    for (int at = 0; at < bytes.length; at += size) {
      byte[] chunk = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + size));
      log.append(transcript.accept(OUT, chunk));
      assertThat(transcript.accept(ERR, new byte[] {'e'})).isEqualTo("e");
    }
    assertThat(log + transcript.flush()).isEqualTo("añ€😀\\x00z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | ' '                                     | DONE     | ''
          0 | {"summary":"Did it."}                   | DONE     | Did it.
          0 | {"status":"QUESTION","summary":"Which?"}| QUESTION | Which?
          1 | {"status":"blocked","summary":"No JDK"} | BLOCKED  | No JDK
          3 | {"status":"done"}                       | FAILED   | exited with status 3
          0 | {"status":"question"}                   | FAILED   | no summary
          0 | {"status":"limited"}                    | FAILED   | done, question or blocked
          0 | {"other":1}                             | FAILED   | no status
          0 | [1]                                     | FAILED   | not an object
          0 | {"status":"done"} {}                    | FAILED   | not valid JSON at line 1
          0 | {"status":"blocked","status":"done"}    | FAILED   | not valid JSON
          """)
  void readsAWorkersResult(int exitCode, String file, Status status, String summary) {
    WorkerReport report = ADAPTER.transcript().worker(exitCode, file.getBytes(UTF_8));
    assertThat(report.status()).isEqualTo(status);
    assertThat(report.summary()).contains(summary);
  }

  @Test
  void aCrashQuotesTheLastErrorLine() {
    Transcript transcript = ADAPTER.transcript();
    transcript.accept(ERR, "starting\nsh: work.sh: not found\n".getBytes(UTF_8));
    assertThat(transcript.worker(127, null).summary())
        .isEqualTo("The bot's command exited with status 127: sh: work.sh: not found");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aVerdictMayStartWithAByteOrderMark(String charset) {
    byte[] file = ("\uFEFF" + APPROVAL + "\r\n").getBytes(Charset.forName(charset));
    assertThat(ADAPTER.transcript().review(0, file))
        .isEqualTo(new ReviewReport.Given(Verdict.APPROVE, "abcdef1", List.of(), List.of()));
  }

  @Test
  void thereIsNoVerdictWithoutExitZeroAVerdictAndACommit() {
    Transcript transcript = ADAPTER.transcript();
    assertThat(
            List.of(
                transcript.review(1, APPROVAL.getBytes(UTF_8)),
                transcript.review(0, null),
                transcript.review(0, "{\"verdict\":\"approve\"}".getBytes(UTF_8)),
                transcript.review(0, "{\"verdict\":\"ok\",\"commit\":\"abcdef1\"}".getBytes(UTF_8)),
                transcript.review(0, (APPROVAL + " ".repeat(1 << 20)).getBytes(UTF_8)),
                transcript.review(0, "[".repeat(100_000).getBytes(UTF_8))))
        .hasOnlyElementsOfType(ReviewReport.Missing.class);
  }

  @Test
  void longResultsAreCutAndSaySo() {
    Map<String, ?> result =
        Map.of("summary", "\0" + "s".repeat(9000), "flags", Collections.nCopies(60, "f"));
    WorkerReport report = ADAPTER.transcript().worker(0, Json.write(result).getBytes(UTF_8));
    assertThat(report.summary()).hasSize(8000).startsWith("\\x00s").endsWith("…");
    assertThat(report.flags()).hasSize(50).endsWith("11 more were left out.");
  }

  @Property(seed = "5", tries = 300)
  void noBytesMakeAVerdictOrAnException(@ForAll byte[] file) {
    assertThat(ADAPTER.transcript().review(0, file)).isInstanceOf(ReviewReport.Missing.class);
  }
}
