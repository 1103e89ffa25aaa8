package org.countersign.core.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.countersign.core.team.Role;
import org.countersign.core.text.TextFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class FlowFileTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("countersign.checkout"));
  private static final String SOUND =
      """
      name: own
      loops: {gate: 1, rework: 2}
      steps:
        work: {kind: agent, next: {done: gate}}
        gate: {kind: checks, next: {green: review, red: {to: work, loop: gate}}}
        review: {kind: evaluator, next: {approve: approval, changes: {to: work, loop: rework}}}
        approval: {kind: person, next: {approve: merge, changes: work}}
        merge: {kind: publish, next: {changes: work}}
      """;

  @ParameterizedTest
  @ValueSource(strings = {"change", "bugfix", "document", "audit", "report"})
  void aShippedFlowIsValidHoweverItIsSaved(String name) {
    String text = Flows.text(name);
    String saved = "\uFEFF\r\n" + text.replace("\n", "\r\n\r\n");
    assertThat(
            FlowViews.of(
                FlowFile.check(
                    TextFile.decode(saved.getBytes(StandardCharsets.UTF_16LE), name), name)))
        .isEqualTo(FlowViews.of(FlowFile.check(text, name)));
    assertThat(FlowFile.parse(text).publishes()).isEqualTo(!name.matches("audit|report"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          done: gate | done: review | flow-skips-gate | 4: the way work -> review skips the gate
          done: gate | done: review | flow-skips-gate | 5: no way from the start leads to the step gate
          green: review | green: approval | flow-skips-review | 5: the way work -> gate -> approval skips the review
          approve: approval | approve: merge | flow-skips-approval | 6: the way work -> gate -> review -> merge skips the approval
          evaluator, | evaluator, optional: default-on, | flow-skips-review | 6: the way work -> gate -> review -> approval skips
          evaluator, next: {approve: approval, changes: {to: work, loop: rework}} | evaluator, advisory: true, next: {done: approval} | flow-skips-review | 6: the way
          kind: evaluator | kind: parallel, steps: {a: {kind: evaluator, advisory: true}, b: {kind: evaluator, optional: default-on}} | flow-skips-review | 6: the way
          review: {kind: evaluator, next: {approve: approval | polish: {kind: agent, optional: default-off, next: {done: approval}}¶  review: {kind: evaluator, next: {approve: polish | flow-skips-gate | 6: the way work -> gate -> review -> polish -> approval skips the gate
          to: work, loop: rework | to: review, loop: rework | flow-skips-work | 6: the way work -> gate -> review -> review goes on
          next: {changes: work} | next: {changes: gate} | flow-skips-work | 8: the way
          agent, | agent, optional: default-on, | flow-skips-work | 4: the way work -> gate goes on
          {to: work, loop: gate} | work | loop-unbounded | 5: the loop work -> gate -> work has no budget
          approve: approval | approve: gate | step-unreachable | 5: the way gate -> review -> gate goes round
          approve: merge, changes: work | approve: merge, changes: {to: work, loop: gate} | flow-invalid | 7: a person's act
          approve: merge, | approve: review, | step-unreachable | 7: an approval at approval must lead straight
          checks, | checks, optional: default-on, | unknown-key | 5: the step gate has no key
          person, | person, optional: default-on, | bad-value | 7: optional is only for
          agent, | agent, optional: true, | bad-value | 4: optional cannot be
          agent, | agent, sandbox: , | wrong-type | 4: sandbox needs keys
          agent, | agent, role: review, | bad-value | 4: role cannot be review
          evaluator, | evaluator, role: tester, | bad-value | 6: role must be review
          kind: evaluator | kind: parallel, steps: {a: {kind: evaluator}, b: {kind: agent, read_only: false}} | bad-value | 6: b cannot run beside
          kind: evaluator | kind: parallel, steps: {a: {kind: evaluator}, gate: {kind: agent}} | bad-value | 6: gate is the name of another
          green: review | green: reveiw | bad-value | 5: green names
          loop: gate | loop: other | bad-value | 5: loop names
          rework: 2 | rework: -1 | bad-value | 2: rework cannot be
          """)
  void aFaultIsNamedWithItsLine(String was, String is, String code, String told) {
    assertThat(SOUND).contains(was);
    assertThatThrownBy(() -> FlowFile.check(SOUND.replace(was, is.replace('¶', '\n')), "own.yaml"))
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> {
              assertThat(refusal.reason()).contains("own.yaml:" + told);
              assertThat(refusal.code()).as(refusal.reason()).isEqualTo(code);
            });
  }

  @Test
  void aBudgetIsClamped() {
    assertThat(FlowFile.check(SOUND.replace("rework: 2", "rework: 999"), "f").loops())
        .containsEntry("rework", 15);
  }

  @Test
  void theSchemaAndTheManualHaveTheReadersKeys() throws IOException {
    JsonNode schema =
        Json.MAPPER.readTree(
            CHECKOUT.resolve("schema/src/main/resources/countersign/schema/flow.schema.json"));
    String manual = Files.readString(CHECKOUT.resolve("docs/flows.md"));
    assertThat(schema.at("/properties").propertyNames()).containsExactlyElementsOf(FlowReader.KEYS);
    for (Flow.Kind kind : Flow.Kind.values()) {
      assertThat(schema.at("/$defs/" + kind.word() + "/properties").propertyNames())
          .containsExactlyInAnyOrderElementsOf(FlowReader.keysOf(kind))
          .allSatisfy(key -> assertThat(manual).contains("`" + key + "`"));
    }
    assertThat(schema.at("/$defs/role/enum"))
        .hasToString(
            Json.write(
                Arrays.stream(Role.values())
                    .filter(role -> role != Role.LEAD && role != Role.SECURITY)
                    .toList()));
  }

  @Test
  void theManualsExampleIsValid() throws IOException {
    Matcher example =
        Pattern.compile("(?s)```yaml\n(.*?)```")
            .matcher(Files.readString(CHECKOUT.resolve("docs/flows.md")));
    assertThat(example.find()).isTrue();
    assertThat(FlowFile.check(example.group(1), "flows.md").optional())
        .isEqualTo(List.of("scout", "style"));
  }
}
