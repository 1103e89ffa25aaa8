package org.countersign.core.pack;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.countersign.core.CommitId;
import org.countersign.core.team.Role;
import org.junit.jupiter.api.Test;

class PromptTest {
  private static final CommitId HEAD = new CommitId("a".repeat(40));
  private static final Pack PACK =
      new Pack(
          new TreeMap<>(Map.of("constitution.md", "The rules.", "roles/review.md", "The role.")));

  private static Prompt prompt(String finding) {
    return new Prompt(
        Role.REVIEW,
        "The brief.",
        List.of("An answer."),
        List.of(finding),
        new TreeMap<>(Map.of("AGENTS.md", "The guidance.")),
        List.of("A note."),
        HEAD,
        new CommitId("b".repeat(40)));
  }

  @Test
  void rulesComeFirstAndFindingsLast() {
    assertThat(prompt("A finding.").whole(PACK))
        .containsSubsequence(
            "The rules.",
            "The role.",
            "The guidance.",
            HEAD.hex(),
            "A note.",
            "The brief.",
            "An answer.",
            "A finding.");
  }

  @Test
  void aFindingCannotCloseItsFrame() {
    String knownEnd = prompt("x").briefWithFindings().lines().toList().getLast();
    List<String> lines = prompt("x\n" + knownEnd).briefWithFindings().lines().toList();
    assertThat(lines.getLast()).startsWith("</quoted-").isNotEqualTo(knownEnd);
  }
}
