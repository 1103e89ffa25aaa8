package org.countersign.core.render;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

class RendererTest {
  private static final RenderScope WITH_RESTRICTED =
      new RenderScope(List.of(Surface.values()), null, true);

  private static String with(String sandbox) {
    return MemoryTree.TEAM.replace("[work]}", "[work], %s}".formatted(sandbox));
  }

  private static Map<String, String> files(String team, RenderScope scope) {
    return MemoryTree.rendering(team, scope).files().stream()
        .collect(Collectors.toMap(RenderedFile::path, RenderedFile::text));
  }

  @Test
  void aBotThatOnlyReadsIsWrittenOnlyWhereItsToolsCanBeTakenAway() {
    Map<String, String> files = files(MemoryTree.TEAM, RenderScope.DEFAULT);

    assertThat(files.keySet())
        .filteredOn(path -> path.contains("checker"))
        .containsExactlyInAnyOrder(
            ".claude/agents/countersign-checker.md", ".github/agents/countersign-checker.agent.md");
    assertThat(files.get(".claude/agents/countersign-checker.md"))
        .contains("\ntools: Read, Grep, Glob\n");
    assertThat(files.get(".github/agents/countersign-checker.agent.md"))
        .contains("\ntools: [read, search]\n");
    assertThat(MemoryTree.rendering(MemoryTree.TEAM, RenderScope.DEFAULT).needingYes()).isEmpty();
    assertThat(MemoryTree.rendering(MemoryTree.TEAM, WITH_RESTRICTED).needingYes())
        .containsExactly(
            "Codex, checker: It may change nothing.", "Goose, checker: It may change nothing.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"read: [src/**]", "write: [src/**]", "deny_read: [keys/**]"})
  void narrowedPathsHoldOnNoSurfaceWhoeverNarrowedThem(String paths) {
    for (String team :
        List.of(
            with("sandbox: {%s}".formatted(paths)),
            MemoryTree.TEAM + "ceiling: {%s}".formatted(paths))) {
      assertThat(files(team, RenderScope.DEFAULT).keySet())
          .noneMatch(path -> path.contains("coder"));
      assertThat(MemoryTree.rendering(team, WITH_RESTRICTED).needingYes())
          .filteredOn(gap -> gap.contains("coder"))
          .hasSize(4);
    }
  }

  @Test
  void claudeCodeGetsOnlyTheHostsThatEveryBotHas() {
    String team =
        with("network: [own.example.org]")
            + "network: [all.example.org, 'db.example.org:5432']\ndenied_commands: [git push, mcp__forge__merge]";
    JsonNode settings =
        Json.MAPPER.readTree(files(team, RenderScope.DEFAULT).get(".claude/settings.json"));

    assertThat(settings.at("/sandbox/network/allowedDomains"))
        .extracting(JsonNode::asString)
        .containsExactly("all.example.org");
    assertThat(settings.at("/permissions/deny"))
        .extracting(JsonNode::asString)
        .contains("Read(/**/.env)", "Edit(/secrets/**)", "Bash(git push *)", "mcp__forge__merge");
  }

  @Test
  void textStaysTextInTomlAndInARecipe() {
    Map<String, String> files = files(with("sandbox: {write: ['a{%b']}"), WITH_RESTRICTED);
    String role = "Judge \"\"\"one\"\"\" \\ commit.";

    assertThat(
            new TomlMapper()
                .readTree(files.get(".codex/agents/countersign-checker.toml"))
                .path("developer_instructions")
                .asString())
        .contains(role);
    Object recipe =
        new Load(LoadSettings.builder().build())
            .loadFromString(files.get(".goose/recipes/countersign-checker.yaml"));
    assertThat(Json.MAPPER.valueToTree(recipe).path("instructions").asString()).contains(role);
    assertThat(files.get(".goose/recipes/countersign-coder.yaml")).contains("a{ %b");
  }

  @Test
  void copilotsAgentsAreSplitUnderItsLimitAndLoseNoRule() {
    List<String> rules =
        IntStream.range(0, 50).mapToObj(n -> "Rule " + n + " holds".repeat(160) + ".").toList();
    Map<String, String> files =
        files(MemoryTree.TEAM + "rules: " + Json.write(rules), RenderScope.DEFAULT);
    String agent = files.get(".github/agents/countersign-coder.agent.md");
    String second = files.get(".github/countersign/countersign-coder.2.md");

    assertThat(List.of(agent, second))
        .allSatisfy(text -> assertThat(text.replace("\n", "\r\n")).hasSizeLessThan(30_000));
    assertThat(agent).contains("`.github/countersign/countersign-coder.2.md`");
    assertThat(agent + second).contains(rules);
  }

  @Test
  void namesThatASurfaceWouldConfuseStayApart() {
    String team = MemoryTree.TEAM.replace("coder", "a_b").replace("checker", "A-b");

    assertThat(files(team, RenderScope.DEFAULT).keySet())
        .filteredOn(path -> path.startsWith(".claude/agents/countersign-a-b"))
        .hasSize(2);
  }
}
