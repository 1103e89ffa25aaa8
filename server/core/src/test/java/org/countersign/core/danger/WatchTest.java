package org.countersign.core.danger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.countersign.core.Json;
import org.countersign.core.brief.PathRules;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.team.Widening;
import org.junit.jupiter.api.Test;

class WatchTest {
  private static final Watch STRICT = new Watch(true, PathRules.of(List.of("infra")));

  private static TeamSpec team(String ofTeam, String ofRepository) {
    return TeamFile.parse(
        "name: t\n%s\nrepositories: [{name: a, url: /a, gate: x, %s}]"
            .formatted(ofTeam, ofRepository),
        "team.yaml",
        null);
  }

  private static List<String> marks(Touch.Way way, String path, String content) {
    String from = way == Touch.Way.RENAMED ? "old" : null;
    return Danger.marks(
        STRICT.dangersIn(List.of(new Touch(way, path, from, "100644", "100644", content, false))));
  }

  @Test
  void contentCountsOnlyWhereItIsTheDanger() {
    assertThat(marks(Touch.Way.MODIFIED, "src/a", "1")).isEmpty();
    assertThat(marks(Touch.Way.RENAMED, "src/a", "1"))
        .hasSize(1)
        .isEqualTo(marks(Touch.Way.RENAMED, "src/a", "2"))
        .isNotEqualTo(marks(Touch.Way.RENAMED, "src/b", "1"));
    for (String path : List.of("infra/a", "web/yarn.lock")) {
      assertThat(marks(Touch.Way.RENAMED, path, "1"))
          .isNotEqualTo(marks(Touch.Way.RENAMED, path, "2"));
    }
  }

  @Test
  void aLongListHasOneMarkThatStandsForExactlyIt() {
    List<Danger> many =
        STRICT.dangersIn(
            IntStream.range(0, 5000)
                .mapToObj(i ->
                    new Touch(Touch.Way.DELETED, "f" + i, null, "100644", "000000", null, false))
                .toList());
    assertThat(Danger.marks(many)).hasSize(1).isNotEqualTo(Danger.marks(many.subList(1, 5000)));
    assertThat(Danger.marked(many, Danger.marks(many))).isEqualTo(many);
  }

  @Test
  void aRepositoryHasTheTeamsSettingsAndItsOwn() {
    String ofTeam = "trust_level: strict\nprotected_paths: [a]";
    assertThat(Watch.of(team(ofTeam, "protected_paths: [b]").repository(null)))
        .isEqualTo(new Watch(true, PathRules.of(List.of("a", "b"))));
    assertThat(Watch.of(team(ofTeam, "trust_level: auto").repository(null)).strict()).isFalse();
    assertThat(Json.write(team("trust_level: auto", "")))
        .doesNotContain("trust_level", "protected_paths");
    assertThatThrownBy(() -> team("trust_level: strikt", "")).hasMessageContaining("strict");
    assertThatThrownBy(() -> team("trust_level:", "")).hasMessageContaining("is empty");
  }

  @Test
  void onlyLooseningNeedsApproval() {
    List<TeamSpec> stricter =
        List.of(
            team("", ""),
            team("trust_level: strict", ""),
            team("trust_level: strict", "protected_paths: [a]"));
    for (int i = 1; i < stricter.size(); i++) {
      assertThat(Widening.between(stricter.get(i - 1), stricter.get(i))).isEmpty();
      assertThat(Widening.between(stricter.get(i), stricter.get(i - 1))).hasSize(1);
    }
  }
}
