package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CastingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tier: strong; tier: light             | LIGHT  | 0 | b1 light small
          model: other; model: small            | LIGHT  | 0 | b1 light small
          tier: strong; model: other            | LIGHT  | 0 | b1 light other
          tier: strong; tier: mid, model: m     | LIGHT  | 0 | b1 mid m
          tier: light; tier: strong             | MID    | 0 | b1 strong large
          tier: light; tier: mid, model: m      | STRONG | 0 | b1 mid m
          tier: strong                          | LIGHT  | 0 | b0 light small
          model: small                          | STRONG | 0 | b0 light small
          tier: strong; tier: strong            | STRONG | 0 | b0 strong large
          tier: strong; tier: strong            | STRONG | 1 | b1 strong large
          model: other; tier: strong            | STRONG | 1 | b0 strong other
          tier: strong                          | STRONG | 1 | b0 strong large
          network: []                           | MID    | 0 | b0 mid null
          """)
  void picks(String bots, Tier wanted, int ordinal, String expected) {
    Casting.Cast cast = Casting.of(team(bots.split(";", -1)), Role.REVIEW, wanted, ordinal, null);
    assertThat(cast.bot().name() + " " + cast.tier().word() + " " + cast.model())
        .isEqualTo(expected);
  }

  @Test
  void anExcludedBotIsNeverCast() {
    TeamSpec two = team("tier: strong", "tier: light");
    assertThat(Casting.of(two, Role.REVIEW, Tier.STRONG, 0, "b0").bot().name()).isEqualTo("b1");
    assertThatThrownBy(() -> Casting.of(team("tier: strong"), Role.REVIEW, Tier.STRONG, 0, "b0"))
        .hasMessageContaining("other than b0");
  }

  @Test
  void aMissingRoleNamesTheRemedy() {
    assertThatThrownBy(() -> Casting.of(team("tier: strong"), Role.WORKER, Tier.STRONG, 0, null))
        .hasMessageContaining("Add a bot with \"role: worker\"");
  }

  private static TeamSpec team(String... bots) {
    StringBuilder text =
        new StringBuilder(Samples.SMALLEST)
            .append("providers:¶- {name: p, api: openai, base_url: 'https://models.test',")
            .append(" tiers: {light: small, strong: large}}¶bots:¶");
    for (int i = 0; i < bots.length; i++) {
      text.append(
          "- {name: b%d, role: review, harness: command, command: [x], provider: p, %s}¶"
              .formatted(i, bots[i]));
    }
    return Samples.parse(text.toString());
  }
}
