package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.countersign.core.team.TeamDocument.ABSENT;
import static org.countersign.core.team.TeamDocument.text;

import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.Json;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class TeamDocumentTest {
  private static final String FILE =
      """
      # head
      name: t # on name
      repositories:
        # above all repositories
        - name: app
          url: /srv/app
          # above gate
          gate: |
            make
            # of the script
          network: [a.test] # on network

      # above bots
      bots:
        - name: coder
          role: worker # on role
          harness: command
          command: [sh, -c, 'true']
          timeout: 90s
        # above checker
        - {name: checker, role: review, harness: command, command: ["true"]}
      # foot
      """;
  private static final List<String> PATHS =
      List.of(
          "repositories.app.branch",
          "repositories.app.setup",
          "repositories.app.gate_limits.memory",
          "repositories.lib.url",
          "providers.main.prices.large.input",
          "providers.main",
          "bots.coder.model",
          "bots.coder.limits.time",
          "bots.coder.sandbox.env.TZ",
          "bots.checker.tier",
          "budget.per_day.cost",
          "budget.per_run.tokens",
          "ceiling.storage");

  private static TeamDocument open(String file) {
    return TeamDocument.of(file, Samples.parse(file));
  }

  private static List<String> path(String dotted) {
    return List.of(dotted.split("\\.", -1));
  }

  private static JsonNode read(String file) {
    return YamlWriter.tree(YamlReader.read(file, "t.yaml").orElseThrow());
  }

  @Test
  void onlyTheLinesOfTheValueChange() {
    assertThat(open(FILE).text()).isEqualTo(FILE);
    assertThat(open(FILE).with(path("repositories.app.url"), text("/srv/other")).text())
        .isEqualTo(FILE.replace("/srv/app", "/srv/other"));
  }

  @Test
  void aChangedValueKeepsTheCommentOnItsLine() {
    assertThat(open(FILE).with(path("bots.coder.role"), text("planner")).text())
        .contains("role: planner # on role\n");
    assertThat(
            open(FILE)
                .with(path("repositories.app.network"), Json.MAPPER.valueToTree(List.of("b.test")))
                .text())
        .contains("network: # on network\n      - b.test\n");
  }

  @Test
  void aCommentMovesAndGoesWithItsEntry() {
    assertThat(open(FILE).withFirst("bots", "checker").text())
        .contains("bots:\n  # above checker\n  - {name: checker");
    assertThat(open(FILE).with(path("bots.checker"), ABSENT).text())
        .doesNotContain("checker")
        .contains("# foot");
  }

  @Test
  void relativeFoldersKeepTheirMeaning() {
    assertThat(open(Samples.FULL).policy()).isEqualTo(Samples.parse(Samples.FULL));
  }

  @Test
  void aChangeToOneUserOfAnAnchorLeavesTheOther() {
    String file = FILE.replace("[a.test]", "&hosts [a.test]") + "network: *hosts\n";
    TeamSpec changed =
        Samples.parse(open(file).with(path("repositories.app.network"), ABSENT).text());

    assertThat(changed.network()).containsExactly("a.test");
    assertThat(changed.repository("app").network()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "repositories.app.url, ftp://x.test/r",
    "repositories.app.gate, ",
    "repositories.app.gate_limits.memory, lots",
    "bots.coder.limits.time, soon",
    "bots.checker.provider, nobody",
    "bots.checker.command, ",
    "budget.per_day.cost, '2,50'",
    "name, Upper"
  })
  void aRefusalNamesItsValueAndNoLine(String dotted, @Nullable String value) {
    TeamDocument document = open(FILE).with(path(dotted), value == null ? ABSENT : text(value));

    Misfit misfit = catchThrowableOfType(Misfit.class, document::policy);

    assertThat(misfit.path()).isEqualTo(path(dotted));
    assertThat(misfit.refusal().reason()).doesNotContain("form:");
  }

  @Property(seed = "5", tries = 400)
  void whateverIsTypedReadsBackAndTheCommentsStay(
      @ForAll("edits") List<Map.Entry<String, String>> edits) {
    TeamDocument document = open(FILE);
    for (Map.Entry<String, String> edit : edits) {
      boolean removes = edit.getValue().isEmpty() || edit.getKey().equals("providers.main");
      document = document.with(path(edit.getKey()), removes ? ABSENT : text(edit.getValue()));
    }

    assertThat(read(document.text())).isEqualTo(document.get(List.of()));
    assertThat(document.text()).contains(FILE.lines().filter(line -> line.contains("#")).toList());
  }

  @Provide
  Arbitrary<List<Map.Entry<String, String>>> edits() {
    Arbitrary<String> piece =
        Arbitraries.of(
            "a", "4.50", "null", "~", "true", " ", "\n", "\t", "\r", ": ", " #", "#", "- ", "'",
            "\"", "\\", "*", "&", "!", "|", ">", "[", "{", ",", "%", "@", "---", "...", "ä", "😀",
            "\u2028", "\u0085");
    return Combinators.combine(
            Arbitraries.of(PATHS), piece.list().ofMaxSize(5).map(pieces -> String.join("", pieces)))
        .as(Map::entry)
        .list()
        .ofMaxSize(6);
  }
}
