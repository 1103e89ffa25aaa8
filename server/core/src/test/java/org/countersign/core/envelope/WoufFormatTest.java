package org.countersign.core.envelope;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.countersign.core.envelope.EnvelopeFault.BAD_BODY;
import static org.countersign.core.envelope.EnvelopeFault.BAD_LIFETIME;
import static org.countersign.core.envelope.EnvelopeFault.KEY_SHAPE;
import static org.countersign.core.envelope.EnvelopeFault.MALFORMED;
import static org.countersign.core.envelope.EnvelopeFault.NOT_FOR_WOUF;
import static org.countersign.core.envelope.EnvelopeFault.OTHER_RECIPIENT;
import static org.countersign.core.envelope.EnvelopeFault.TOO_LARGE;
import static org.countersign.core.envelope.EnvelopeFault.UNKNOWN_KIND;
import static org.countersign.core.envelope.EnvelopeFault.UNKNOWN_SENDER;
import static org.countersign.core.envelope.EnvelopeFault.UNPRINTABLE;
import static org.countersign.core.envelope.Pair.ALDER;
import static org.countersign.core.envelope.Pair.BIRCH;
import static org.countersign.core.envelope.Pair.NOW;
import static org.countersign.core.envelope.Pair.PAGE;
import static org.countersign.core.envelope.Pair.WOUF;
import static org.countersign.core.envelope.Pair.body;
import static org.countersign.core.envelope.Pair.fault;
import static org.countersign.core.envelope.Pair.object;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class WoufFormatTest {
  private static final String BRIEF = "Task: T-1\nClass: standard\nPaths: a\nObjective: Do.\n";
  private static final String DECISION = "D-3 2026-12-24 T-1 — Fifty\n";

  @ParameterizedTest
  @ValueSource(ints = {'\r', 0, 0x7f, 0x85, 0xa0, 0xad, 0x200d, 0x2028, 0x2029, 0xe000, 0x10ffff})
  void anUnprintableCharacterIsNeitherSentNorRead(int character) {
    assertBothWays(UNPRINTABLE, "spec_sync", "name", "a.md", "text", Character.toString(character));
  }

  @Test
  void aKeysShapeIsNeitherSentNorRead() {
    for (String key :
        List.of(
            "gh" + "p_" + "a".repeat(36),
            "github" + "_pat_" + "a".repeat(22) + "_" + "a".repeat(59),
            "sk-" + "ant-" + "a".repeat(20),
            "sk-" + "proj-" + "a".repeat(40),
            "sk-" + "a-".repeat(8) + "T3Blb" + "kFJ" + "-a".repeat(8),
            "AK" + "IA" + "A".repeat(16),
            "AI" + "za" + "a".repeat(35),
            "xo" + "xb-1-" + "a".repeat(10),
            "hooks.slack" + ".com/services/T1/B1/" + "a".repeat(20),
            BIRCH.secretText(),
            "-----BEGIN " + "PGP PRIVATE KEY BLOCK-----",
            "Aa1" + "_".repeat(29))) {
      assertBothWays(KEY_SHAPE, "spec_sync", "name", "a.md", "text", "See " + key + ".");
    }
    for (String word :
        List.of("Aa1" + "_".repeat(28), "a1".repeat(20), "task-" + "ant-" + "a".repeat(20))) {
      assertBothWays(null, "spec_sync", "name", "a.md", "text", word);
    }
  }

  @Test
  void knowledgeAndTasksHavePlainNames() {
    for (String name : List.of("../a.md", "A.md", "a.txt", "a".repeat(62) + ".md")) {
      assertBothWays(BAD_BODY, "spec_sync", "name", name, "text", "");
    }
    for (String task : List.of("", "-a", "a..b", "a.", "a.lock", "Con", "nul.a", "a".repeat(41))) {
      assertBothWays(BAD_BODY, "verdict_receipt", "task", task, "verdict", "CHANGES");
    }
  }

  @Test
  void aVerdictHasOneOfFourForms() {
    for (String good : List.of("ready a/b 4be91c0", "CHANGES", "blocked " + "📦".repeat(100))) {
      assertBothWays(null, "verdict_receipt", "task", "T-1", "verdict", good);
    }
    for (String bad : List.of("APPROVE 4be91c", "CHANGES\n", "blocked " + "a".repeat(101))) {
      assertBothWays(BAD_BODY, "verdict_receipt", "task", "T-1", "verdict", bad);
    }
  }

  @Test
  void aBriefHasItsLines() {
    for (String good :
        List.of(
            BRIEF.replace("Do.", "\t" + "a".repeat(200)),
            BRIEF.replace("standard", "Security") + "Threat model: None.\n")) {
      assertBothWays(null, "task_handoff", "task", "T-1", "brief", good);
    }
    for (String bad :
        List.of(
            BRIEF.replace("T-1", "T-2"),
            BRIEF.replace("Paths: a", "Paths:\nPaths: a"),
            BRIEF.replace("Do.", "a".repeat(201)),
            BRIEF.replace("standard", "a b"),
            BRIEF.replace("Class: standard", "## Class\nsecurity"),
            BRIEF.replace("standard", "Security"))) {
      assertBothWays(BAD_BODY, "task_handoff", "task", "T-1", "brief", bad);
    }
  }

  @Test
  void aQuestionFitsWoufsEvent() {
    assertQuestion(null, "a".repeat(408), " ");
    assertQuestion(BAD_BODY, "a".repeat(409), "");
    assertQuestion(null, "a".repeat(396), "b");
    assertQuestion(BAD_BODY, "a".repeat(397), "b");
    assertQuestion(null, "📦".repeat(236), "");
    assertQuestion(BAD_BODY, "📦".repeat(236) + "a", "");
    assertQuestion(BAD_BODY, " \n", "b");
    assertQuestion(UNPRINTABLE, "a\tb", "");
  }

  @Test
  void aDecisionIsOneRecordWithinItsLimits() {
    for (String good :
        List.of(
            DECISION.replace("T-1", "-").replace("Fifty", "a".repeat(177)),
            DECISION + "  Options: a / b / c / d / " + "|".repeat(100) + "\n\n",
            DECISION + "  Why: " + "a".repeat(434) + "\n  Risk: " + "a".repeat(500))) {
      assertBothWays(null, "decision_sync", "text", good);
    }
    for (String bad :
        List.of(
            DECISION.replace("12-24", "02-30"),
            DECISION.replace("T-1", "a..b"),
            DECISION.replace("Fifty", "a".repeat(178)),
            DECISION + "Why: a",
            DECISION + "   Why: a",
            DECISION + "  D-4",
            DECISION + "  Why: ~~~",
            DECISION + "  Why: <b>",
            DECISION + "  Options: a / b / c / d / e / f",
            DECISION + "  Options: a" + "|".repeat(100),
            DECISION + "  Why: " + "a".repeat(435),
            DECISION + "  Risk: " + "a".repeat(501),
            DECISION + "  Risk: " + "é".repeat(500))) {
      assertBothWays(BAD_BODY, "decision_sync", "text", bad);
    }
  }

  @Test
  void aPlainAnswerOrBriefIsPutIntoWoufsForm() {
    assertThat(arrived(new Body.Answer("T-1", "Fifty.\n\nFewer\nround trips.\n")))
        .isEqualTo(
            new Body.Answer("T-1", "D-7 2026-12-26 T-1 — Fifty.\n  Why: Fewer round trips.\n"));
    assertThat(arrived(new Body.Brief("T-1", "Paths: a\nObjective: Do.\n")))
        .isEqualTo(new Body.Brief("T-1", BRIEF));
  }

  @Test
  void whatWoufCannotCarryIsRefusedAndNotDropped() {
    Body change = body(Kind.RESULT, "task", "T-1", "verdict", "CHANGES", "bundle", "AAAA");

    assertThatThrownBy(() -> WOUF.seal(change))
        .hasMessageStartingWith("WOUF has no place for \"bundle\".");
    assertThat(fault(() -> Envelopes.seal(WOUF.envelope(PAGE), ALDER, BIRCH.recipient())))
        .isEqualTo(NOT_FOR_WOUF);
    assertThat(WOUF.fault(WOUF.signed(json -> json.withObject("body").put("more", ""))))
        .isEqualTo(BAD_BODY);
  }

  @Test
  void nothingIsSealedThatAMailboxWouldRefuse() {
    int room = (64 << 10) - 1 - WOUF.seal(new Body.Knowledge("a.md", "")).length();

    assertThat(fault(() -> WOUF.seal(new Body.Knowledge("a.md", "a".repeat(room))))).isNull();
    assertThat(fault(() -> WOUF.seal(new Body.Knowledge("a.md", "a".repeat(room + 1)))))
        .isEqualTo(TOO_LARGE);
  }

  @Test
  void namingTheOtherDialectDoesNotRaiseTheLimit() {
    String line = WOUF.seal(new Body.Knowledge("a.md", Dialect.COUNTERSIGN.namespace()));

    assertThat(WOUF.fault(line + " ".repeat(Dialect.WOUF.maxBytes()))).isEqualTo(TOO_LARGE);
  }

  @Test
  void theVersionIsTheWholeNumberOne() {
    assertThat(WOUF.fault(WOUF.signed(json -> json.put("v", 1.0)))).isEqualTo(UNKNOWN_KIND);
    assertThat(WOUF.fault(WOUF.signed(json -> json.put("v", true)))).isEqualTo(UNKNOWN_KIND);
    assertThat(WOUF.fault(WOUF.signed(json -> json.put("v", 2)))).isEqualTo(UNKNOWN_KIND);
  }

  @Test
  void ofSeveralFaultsTheFirstInWoufsOrderIsNamed() {
    List<Map.Entry<EnvelopeFault, Consumer<ObjectNode>>> lastToFirst =
        List.of(
            Map.entry(BAD_BODY, json -> json.withObject("body").put("name", "A")),
            Map.entry(BAD_LIFETIME, json -> json.put("exp", NOW.toString())),
            Map.entry(MALFORMED, json -> json.put("seq", 0)),
            Map.entry(UNKNOWN_SENDER, json -> json.put("from", "cedar")),
            Map.entry(OTHER_RECIPIENT, json -> json.put("to", "cedar")),
            Map.entry(MALFORMED, json -> json.put("id", "1")),
            Map.entry(UNKNOWN_KIND, json -> json.put("v", 2)),
            Map.entry(MALFORMED, json -> json.put("note", "")),
            Map.entry(UNPRINTABLE, json -> json.put("\r", "")),
            Map.entry(KEY_SHAPE, json -> json.putArray("list").add("Aa1".repeat(11))));
    String line = WOUF.seal(PAGE);
    for (Map.Entry<EnvelopeFault, Consumer<ObjectNode>> fault : lastToFirst) {
      line = WOUF.resigned(line, ALDER, fault.getValue());
      assertThat(WOUF.fault(line)).isEqualTo(fault.getKey());
    }
  }

  private static Body arrived(Body body) {
    return WOUF.read(WOUF.seal(body)).envelope().body();
  }

  private static void assertQuestion(EnvelopeFault expected, String question, String options) {
    assertBothWays(
        expected, "decision_request", "task", "T-1", "question", question, "options", options);
  }

  /** A null fault means that the content is accepted. */
  private static void assertBothWays(EnvelopeFault expected, String type, String... members) {
    ObjectNode json = object(members);
    String line = WOUF.signed(envelope -> envelope.put("type", type).set("body", json));
    Body body =
        switch (type) {
          case "spec_sync" -> body(Kind.KNOWLEDGE, members);
          case "decision_request" -> body(Kind.QUESTION, members);
          case "decision_sync" -> body(Kind.ANSWER, members);
          case "verdict_receipt" -> body(Kind.RESULT, members);
          default -> new Body.Brief(members[1], members[3]);
        };

    assertThat(WOUF.fault(line)).as("reading %s", json).isEqualTo(expected);
    assertThat(fault(() -> WOUF.seal(body))).as("sealing %s", json).isEqualTo(expected);
  }
}
