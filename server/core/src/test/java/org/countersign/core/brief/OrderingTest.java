package org.countersign.core.brief;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.countersign.core.Json;
import org.countersign.core.queue.Priority;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderingTest {
  private static final String HEAD = "Paths: a\nObjective: Do it.\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Priority: high\nDepends: T-3, t-12",
        "**Priority:** HIGH\n\n## Depends\n- T-3\n- T-12\n- T-3",
        "Depends: `T-3` and T-12.\n## Priority\nhigh"
      })
  void bothFieldsAreRead(String fields) {
    Brief brief = parse(HEAD + fields);
    assertThat(brief.choices().ordering())
        .isEqualTo(new Ordering(Priority.HIGH, List.of("T-3", "T-12")));
    assertThat(brief.objective()).isEqualTo("Do it.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Priority: P1, says sales",
        "Priority: 1\nmore\nPriority: 2",
        "## Priority\nASAP\n## Priority\nreally",
        "Priority: normal\nPriority: high",
        "Depends: the API is live",
        "Depends: unlike T-3, nothing",
        "Depends: OPS-311",
        "Depends: none",
        "Depends: T-99999999999"
      })
  void freeTextIsAcceptedAndChoosesNothing(String fields) {
    assertThat(Json.write(parse(HEAD + fields).choices())).isEqualTo("{}");
  }

  @Test
  void theProseAroundAPriorityStaysWhole() {
    assertThat(parse(HEAD + "Priority: low\nAnd well.").objective()).isEqualTo("Do it.\nAnd well.");
    assertThat(parse("Paths: a\n## Objective\n### Priority\nSpeed.").objective())
        .endsWith("Speed.");
  }

  @Test
  void whatHasNoEffectGetsANote() {
    assertThat(parse("Priority: soon\n" + HEAD + "Depends: the API").notes().toString())
        .contains("Priority has no effect", "Depends has no effect");
  }

  private static Brief parse(String text) {
    return Briefs.parse(text, "brief.md");
  }
}
