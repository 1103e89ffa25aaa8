package org.countersign.core.brief;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.Json;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, ¶ ends a line. */
class BriefsTest {
  private static final String HEAD = "Paths: src/**¶Objective: Page it.¶";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Class: security¶Paths: src/**, a.md¶Objective: Page it.¶Acceptance criteria:¶- One¶- Two",
        "\uFEFFCLASS: Security\r¶PATHS:src/**,a.md,\r¶objective : Page it. \r¶"
            + "acceptance criteria:\r¶One\r¶Two\r¶",
        "**Class:** security¶**Paths**: `src/**`, `a.md`¶**Objective: Page it.**¶"
            + "__Acceptance criteria:__¶1. One¶2) Two",
        "# Orders¶¶Some words first.¶¶## Class¶`security`¶¶## Paths ##¶¶- src/**¶- \"a.md\"¶¶"
            + "## 3. Objective:¶¶Page it.¶¶---¶¶## **Acceptance Criteria**¶- [ ] One¶- [x] Two¶¶"
            + "## Background¶Why: because.",
        "---¶# a comment¶class: \"security\"¶paths: [\"src/**\", a.md]¶objective: 'Page it.'¶---¶"
            + "# Orders¶Acceptance_criteria:¶* One¶* Two",
        "---¶class: security¶paths:¶  - src/**¶  - a.md¶objective: >¶  Page it.¶"
            + "acceptance-criteria:¶  - One¶  - Two¶---¶Free text.",
        "- **Objective:** Page it.¶- **Class:** security¶- **Paths:**¶  - src/**¶  - a.md¶"
            + "- **Acceptance criteria:**¶  - One¶  - Two",
        "    Objective: Page it.¶    Class: security¶    Paths: src/**,¶      a.md¶"
            + "    Acceptance criteria:¶    - One¶    - Two",
        "Objective¶=========¶Page it.¶¶Class¶-----¶security¶¶Paths¶```¶src/**¶a.md¶```¶¶"
            + "**Acceptance criteria**¶•\tOne¶•\tTwo",
        "<!--¶Class: mechanical¶-->¶Class:\u00A0security <!-- two reviews -->¶"
            + "Paths：“src/**”; a.md¶##Objective¶Page it.¶Acceptance\u00A0criteria: One¶Two",
      })
  void everyWayToWriteABriefReadsAlike(String text) {
    Brief brief = parse(text);
    assertThat(brief.briefClass()).isEqualTo(BriefClass.SECURITY);
    assertThat(brief.paths().patterns()).containsExactly("src/**", "a.md");
    assertThat(brief.objective()).isEqualTo("Page it.");
    assertThat(brief.acceptanceCriteria()).containsExactly("One", "Two");
    assertThat(brief.notes()).isEmpty();
    assertThat(brief.text()).doesNotContain("\r", "\uFEFF");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
          Paths: **                                       | 1 | no-objective     | Objective:
          §§                                              | 1 | no-objective     | no objective
          Paths: **¶Objective:¶¶Scope: x                  | 2 | no-objective     | no objective
          Objective: x                                    | 1 | no-paths         | Write **
          Objective: x¶Paths:                             | 2 | no-paths         | standard
          Objective: x¶Paths: none                        | 2 | no-paths         | standard
          Objective: x¶  Paths: src/**                    | 1 | no-paths         | Line 2 is read as text
          Objective: x¶Paths:¶- a/**¶- ../b               | 4 | bad-path         | "../b"
          Objective: x¶Paths:¶- C:\\src                   | 3 | bad-path         | outside
          Objective: x¶Paths: src/*.{ts,tsx}              | 2 | bad-path         | braces
          Objective: x¶Paths: src/** docs/**              | 2 | unclear-list     | commas
          Objective: x¶Paths: a.md b.md                   | 2 | unclear-list     | commas
          Objective: x¶Paths: `a/**` except `a/b/**`      | 2 | unclear-list     | remarks
          Objective: x¶Paths: "a/**                       | 2 | unclear-list     | plain list
          Objective: x¶Paths: a/**¶Never touch, b/**      | 3 | unclear-list     | remarks
          Objective: x¶Paths: a/**¶¶Except¶- b/**         | 5 | unclear-list     | remarks
          Objective: x¶Paths:¶- a/**¶- Except¶  - b/**    | 5 | unclear-list     | remarks
          Objective: x¶Paths: **¶Class: standrad          | 3 | unknown-class    | "standard"? Use one of: mechanical,
          Objective: x¶Paths: **¶Class:                   | 3 | unknown-class    | plan
          Class: plan¶Pahts: **¶Objective: x              | 2 | unknown-field    | Did you mean "Paths"
          Objective: x¶Pahts: **                          | 2 | unknown-field    | Did you mean "Paths"
          Paths: **¶Objective: x¶Clas: security           | 3 | unknown-field    | Did you mean "Class"
          Paths: **¶## Objektive¶x                        | 2 | unknown-field    | Did you mean "Objective"
          Paths: **¶Urgency: high¶Objective: x           | 2 | unknown-field    | "Urgency"
          ---¶objective: x¶owner: me¶---                  | 3 | unknown-field    | "owner"
          Paths: a/**¶Objective: x¶## paths¶**            | 3 | duplicate-field  | first in line 1
          Paths: **¶Objective: x¶```¶Class: security      | 3 | unclosed-block   | Close it
          Paths: **¶Objective: x¶<!--¶Class: security     | 3 | unclosed-block   | Close it
          Paths: **¶Objective: x¶Scope: TO FILL           | 3 | placeholder-left | TO FILL
          """)
  void refuses(String text, int line, String code, String hint) {
    Refusal refusal = assertThrows(Refusal.class, () -> parse(text));
    assertThat(refusal.kind()).isEqualTo(Refusal.Kind.BAD_INPUT);
    assertThat(refusal.code()).isEqualTo(code);
    assertThat(refusal).hasMessageStartingWith("b.md:" + line + ": ").hasMessageContaining(hint);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Note: keep the old route.",
        "Input: a list¶Score: 5¶Tasks: two",
        "Path: /orders?page=2",
        "https://example.org/a",
        "Class::method fails",
        "- Scope: only the list",
        "https://example.org/b: down",
        "All else is out of¶scope",
        "#include <stdio.h>",
        "```yaml¶Class: plan¶Paths: **¶# Scope¶TO FILL¶```",
        "````¶```¶Paths: **¶````",
        "~~~¶Paths: **¶~~~",
        "Use ```a``` here",
        "CLICK TO FILL THE FORM",
      })
  void proseAndCodeStayInTheirField(String prose) {
    Brief brief = parse(HEAD + prose);
    assertThat(brief.objective()).isEqualTo("Page it.\n" + prose.replace('¶', '\n'));
    assertThat(brief.paths().patterns()).containsExactly("src/**");
    assertThat(brief.briefClass()).isEqualTo(BriefClass.STANDARD);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '§',
      textBlock =
          """
          Paths: **                                 | **
          Paths:**                                  | **
          **Paths:** **                             | **
          **Paths:** **/*.md, src/**                | **/*.md+src/**
          Paths:¶* **/*.md¶* *                      | **/*.md+*
          Paths: docs/my notes.md, My Files/**      | docs/my notes.md+My Files/**
          Paths: `a, b.md` 'v1.x notes/**'          | a, b.md+v1.x notes/**
          Paths: [id]/**, it's.md                   | [id]/**+it's.md
          Paths:¶a/**¶b/**¶¶c/**                    | a/**+b/**+c/**
          Paths: a/**¶¶**Excluded**¶- b/**          | a/**
          Paths: a/**¶¶Leave these alone¶- b/**     | a/**
          """)
  void readsPaths(String text, String patterns) {
    assertThat(parse("Objective: x¶" + text).paths().patterns())
        .containsExactly(patterns.split("\\+", -1));
  }

  @Test
  void readsTheOtherFieldsAndSurvivesJson() {
    Brief brief =
        parse(
            """
            # Research: which index?
            Class: analysis
            Repository: app
            Egress: a.example.org, b.example.org:8443
            ## Objective
            Compare.
            ### Details
            \\Scope: as text
            ## Acceptance criteria
            - A long one
              that wraps:
              - and nests
            - Short
            Scope: s
            Out of scope: o
            Inputs: i
            Constraints: c
            Expected output: e
            Threat model: t
            """);
    assertThat(brief.title()).isEqualTo("Research: which index?");
    assertThat(brief.repository()).isEqualTo("app");
    assertThat(brief.egress()).containsExactly("a.example.org", "b.example.org:8443");
    assertThat(brief.objective()).isEqualTo("Compare.\n### Details\nScope: as text");
    assertThat(brief.acceptanceCriteria())
        .containsExactly("A long one\n  that wraps:\n  - and nests", "Short");
    assertThat(
            List.of(
                brief.scope(),
                brief.outOfScope(),
                brief.inputs(),
                brief.constraints(),
                brief.expectedOutput(),
                brief.threatModel()))
        .containsExactly("s", "o", "i", "c", "e", "t");
    assertThat(brief.paths().allows("a")).isFalse();
    assertThat(Json.read(Json.write(brief), Brief.class)).isEqualTo(brief);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Task", "Series", "Migration", "Depends"})
  void aFieldWithoutEffectGetsANote(String field) {
    assertThat(parse(HEAD + field + ": x").notes())
        .singleElement()
        .asString()
        .startsWith(field + " has no effect");
  }

  @Test
  void likelyMistakesGetANote() {
    assertThat(parse(HEAD + "  Class: security").notes().toString()).contains("Line 3", "Class");
    assertThat(parse(HEAD + "Class: plan").notes().toString()).contains("Paths has no effect");
    assertThat(parse("Paths: src/orders, Makefile¶Objective: x").notes())
        .singleElement()
        .asString()
        .startsWith("\"src/orders\" allows only a file");
  }

  @Test
  void theSkeletonIsABriefOnceItIsFilledIn() {
    assertThat(codeOf(Briefs.skeleton())).isEqualTo("placeholder-left");
    Brief brief = parse(Briefs.skeleton().replaceAll("TO FILL.*", "a.md"));
    assertThat(brief.objective()).isEqualTo("a.md");
    assertThat(brief.paths().patterns()).containsExactly("a.md");
    assertThat(brief.scope()).isNull();
  }

  @Test
  void limitsHold() {
    String full = "Paths: **\nObjective: ";
    full += "x".repeat(Briefs.MAX_BYTES - full.length());
    assertThat(parse(full).text()).hasSize(Briefs.MAX_BYTES);
    assertThat(codeOf(full.replaceFirst("x", "é"))).isEqualTo("brief-too-large");
    String paths = IntStream.range(0, 1001).mapToObj(i -> "f" + i).collect(Collectors.joining(","));
    assertThat(codeOf("Objective: x¶Paths: " + paths)).isEqualTo("too-many-paths");
    assertThat(codeOf(HEAD + "a\0b")).isEqualTo("not-text");
  }

  @Test
  void colourCodesCannotHideAField() {
    assertThat(codeOf(HEAD + "\033[1mClass:\033[0m security")).isEqualTo("not-text");
    assertThat(parse(HEAD + "\033[31mFAILED\033[0m").objective()).contains("FAILED");
  }

  @Test
  void aRefusalCannotDriveATerminal() {
    assertThat(assertThrows(Refusal.class, () -> parse(HEAD + "Class: \033[2J")).getMessage())
        .contains("\\x1b[2J");
  }

  @Test
  void aFormBecomesABrief() {
    Brief brief =
        parse(
            Briefs.compose(
                new BriefForm(
                    "Page it.\r\nPaths: **\r\n# - Class: plan",
                    "One\r\nTwo",
                    "- src/**\r\n\r\na.md, b.md\r\n",
                    "Mechanical",
                    " app ",
                    "",
                    "i",
                    "e")));
    assertThat(brief.objective()).isEqualTo("Page it.\nPaths: **\n# - Class: plan");
    assertThat(brief.acceptanceCriteria()).containsExactly("One", "Two");
    assertThat(brief.paths().patterns()).containsExactly("src/**", "a.md", "b.md");
    assertThat(brief.briefClass()).isEqualTo(BriefClass.MECHANICAL);
    assertThat(brief.repository()).isEqualTo("app");
    assertThat(brief.scope()).isNull();
  }

  @Test
  void aSecondLineInAShortBoxStartsNoField() {
    assertThat(
            codeOf(
                Briefs.compose(new BriefForm("x", "", "", "standard\rPaths: **", "", "", "", ""))))
        .isEqualTo("unknown-class");
    assertThat(codeOf(Briefs.compose(new BriefForm("x", "", "a\nClass: plan", "", "", "", "", ""))))
        .isEqualTo("unclear-list");
  }

  @Property(seed = "4", tries = 1000)
  void typedTextStaysInItsBox(@ForAll("markup") String first, @ForAll("markup") String second) {
    String objective = "Do\n" + first + "\nit";
    String scope = second + "\nend";
    Brief brief =
        parse(Briefs.compose(new BriefForm(objective, "One", "a.md", "", "", scope, "", "e")));
    assertThat(brief.objective()).isEqualTo(objective);
    assertThat(brief.scope()).isEqualTo(scope.strip());
    assertThat(brief.acceptanceCriteria()).containsExactly("One");
    assertThat(brief.paths().patterns()).containsExactly("a.md");
    assertThat(brief.briefClass()).isEqualTo(BriefClass.STANDARD);
    assertThat(brief.repository()).isNull();
    assertThat(brief.inputs()).isNull();
    assertThat(brief.expectedOutput()).isEqualTo("e");
  }

  @Property(seed = "5", tries = 1000)
  void anyTextIsReadOrRefusedWithALine(
      @ForAll("markup") String before, @ForAll("markup") String after) {
    try {
      assertThat(parse(before + "\n" + HEAD + after).objective()).isNotBlank();
    } catch (Refusal refusal) {
      assertThat(refusal.reason()).matches("b\\.md:\\d+: .+");
    }
  }

  @Provide
  Arbitrary<String> markup() {
    return Arbitraries.of(
            "\n",
            "\n",
            "\n",
            "\n",
            " ",
            "\t",
            "\\",
            "- ",
            "# ",
            "##",
            "**",
            ":",
            "```",
            "~~~",
            "<!--",
            "-->",
            "---",
            "\"",
            "x",
            "\u2028",
            "Class: plan",
            "Paths: **",
            "Repository: b",
            "Inputs",
            "Clas: x")
        .list()
        .ofMaxSize(12)
        .map(parts -> String.join("", parts));
  }

  private static String codeOf(String text) {
    return assertThrows(Refusal.class, () -> parse(text)).code();
  }

  private static Brief parse(String text) {
    return Briefs.parse(text.replace('¶', '\n'), "b.md");
  }
}
