package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.countersign.core.CommitId;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.flow.FlowFile;
import org.countersign.core.harness.Assignment;
import org.countersign.core.harness.Harnesses;
import org.countersign.core.harness.Options;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExtraArgumentsTest {
  private static final String BOT =
      Samples.SMALLEST
          + "providers: [{name: p, api: %s, base_url: 'https://m.test'}]¶bots: [{name: b, role: worker, harness: %s, provider: p, model: m, arguments: %s}]";

  private static List<Runnable> threePlaces(Harness harness, List<String> arguments) {
    Api api = harness == Harness.CLAUDE ? Api.ANTHROPIC : Api.OPENAI;
    Options options = new Options(null, arguments, Options.Conversation.DISCARDED, false);
    return List.of(
        () -> Samples.parse(BOT.formatted(api.word(), harness.word(), Json.write(arguments))),
        () ->
            FlowFile.parse(
                "{name: f, start: a, steps: {a: {kind: agent, arguments: {%s: %s}, next: {done: a}}}}"
                    .formatted(harness.word(), Json.write(arguments))),
        () ->
            assertThat(
                    Harnesses.adapter(harness)
                        .launch(
                            new Assignment(
                                Role.WORKER,
                                List.of(),
                                api,
                                "m",
                                new CommitId("c".repeat(40)),
                                null,
                                false,
                                options))
                        .command())
                .containsSequence(arguments));
  }

  private static void refused(Harness harness, String code, String... arguments) {
    for (Runnable place : threePlaces(harness, List.of(arguments))) {
      assertThatThrownBy(place::run)
          .as(List.of(arguments).toString())
          .isInstanceOfSatisfying(
              Refusal.class, refusal -> assertThat(refusal.code()).matches(code));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CLAUDE, --dangerously-skip-permissions, x, argument-forbidden",
    "CLAUDE, --permission-mode, bypassPermissions, argument-forbidden",
    "CLAUDE, --max-turns, 9999, argument-reserved",
    "CLAUDE, -r, x, argument-reserved",
    "CODEX, --dangerously-bypass-hook-trust, x, argument-forbidden",
    "CODEX, --yolo, x, argument-forbidden",
    "CODEX, -s, danger-full-access, argument-forbidden",
    "CODEX, --trust, x, argument-forbidden",
    "CODEX, -c, a=b, argument-reserved"
  })
  void isRefusedInEverySpellingAndPlace(Harness harness, String flag, String value, String code) {
    refused(harness, code, flag, value);
    refused(harness, code, flag + "=" + value);
    refused(harness, code, flag + " " + value);
    refused(harness, code, "--harmless", flag);
    if (flag.length() == 2) {
      refused(harness, code, flag + value);
      refused(harness, "bad-argument", "-d" + flag.substring(1));
    }
  }

  @Test
  void refusesEachFlagOfThePublishedLists() throws IOException {
    Path formats =
        Path.of(System.getProperty("countersign.checkout"), "../shared/reference/FORMATS.md");
    Assumptions.assumeTrue(Files.exists(formats), "Skipped: ../shared is absent.");
    for (Harness harness : List.of(Harness.CLAUDE, Harness.CODEX)) {
      String line =
          Files.readAllLines(formats).stream()
              .filter(each -> each.toLowerCase(Locale.ROOT).contains("reserved, " + harness.word()))
              .findFirst()
              .orElseThrow();
      assertThat(line.split("`", -1)[1].split(" ", -1))
          .hasSizeGreaterThan(20)
          .allSatisfy(flag -> {
            refused(harness, "argument-(reserved|forbidden)", flag);
            refused(harness, "argument-(reserved|forbidden)", flag + "=x");
          });
    }
  }

  @Test
  void nothingCanBecomeAPromptOrASubcommand() {
    refused(Harness.CLAUDE, "bad-argument", "a prompt");
    refused(Harness.CLAUDE, "bad-argument", "--name=x", "a prompt");
    refused(Harness.CLAUDE, "bad-argument", "--", "a prompt");
    refused(Harness.CODEX, "argument-reserved", "--harmless", "review");
  }

  @Test
  void othersPassAsTheyAre() {
    threePlaces(Harness.CLAUDE, List.of("--autocompact", "90000", "--name=a b; $(c)"))
        .forEach(Runnable::run);
    threePlaces(Harness.CODEX, List.of("--thread-source", "two words")).forEach(Runnable::run);
  }
}
