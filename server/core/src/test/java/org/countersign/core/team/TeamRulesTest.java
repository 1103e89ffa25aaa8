package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;

class TeamRulesTest {
  private static TeamSpec team(String rules) {
    return Samples.parse("name: t\nrepositories: [{name: a, url: /a, gate: x}]\nrules: " + rules);
  }

  @Test
  void aRuleIsOneLine() {
    assertThat(team("[\"Be brief.\\n\\n# Ground rules\"]").rules())
        .containsExactly("Be brief. # Ground rules");
  }

  @Test
  void everyChangeNeedsApproval() {
    List<TeamSpec> versions = List.of(team("[]"), team("[a]"), team("[a, b]"), team("[b, a]"));
    for (TeamSpec old : versions) {
      for (TeamSpec now : versions) {
        assertThat(Widening.between(old, now)).hasSize(old.equals(now) ? 0 : 1);
      }
    }
  }

  @Test
  void aPolicyWithoutRulesKeepsItsDigest() {
    assertThat(Json.write(team("[]"))).doesNotContain("rules");
  }

  @Test
  void whatAnApproverCouldNotReadIsRefused() {
    assertThatThrownBy(() -> team("[\"a\\U000E0041\"]")).hasMessageContaining("hidden character");
    assertThatThrownBy(() -> team("[" + "a".repeat(TeamRules.LONGEST + 1) + "]"))
        .hasMessageContaining("more than 1000 characters");
    assertThatThrownBy(() -> team("[" + "a, ".repeat(TeamRules.MOST) + "a]"))
        .hasMessageContaining("more than 50 entries");
  }
}
