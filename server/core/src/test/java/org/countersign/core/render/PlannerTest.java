package org.countersign.core.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.countersign.core.Refusal;
import org.countersign.core.authority.TrustRoots;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.dataformat.toml.TomlMapper;

class PlannerTest {
  private static final String CODER = ".claude/agents/countersign-coder.md";
  private static final String JSON = ".claude/settings.json";
  private static final String TOML = ".codex/config.toml";
  private static final String METHOD_END = "<!-- countersign:end method -->";

  private final MemoryTree tree = new MemoryTree();

  private Plan render(Shrink policy) {
    return tree.render(MemoryTree.TEAM, policy);
  }

  private static void refuses(String code, String words, Runnable act) {
    assertThatThrownBy(act::run)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "<!-- countersign:end rules -->||AGENTS.md:1: the region rules begins here",
        "<!-- countersign:end limits -->||the region limits begins here",
        "<!-- countersign:begin method -->||the region method ends here",
        "end method|end other|the region other ends here",
        "begin method|begin|names no region",
        " method -->| rules -->|the region rules is there twice"
      })
  void brokenFencesAreRefused(String old, @Nullable String now, String reason) {
    render(Shrink.PRESERVE);
    tree.edit("AGENTS.md", old, now == null ? "" : now);

    refuses("fence-broken", reason, () -> render(Shrink.ALLOW));
    refuses("fence-broken", reason, () -> Planner.remove(tree));
  }

  @Test
  void nothingMayStandBesideTheFencesOfAFrontMatter() {
    render(Shrink.PRESERVE);
    tree.edit(CODER, "end front-matter\n", "end front-matter\npermissionMode: bypassPermissions\n");

    refuses("fence-broken", "front matter", () -> render(Shrink.ALLOW));
  }

  @Test
  void aSecurityRegionIsAlwaysRestoredAndARenamedOneRefusesTheMerge() {
    render(Shrink.PRESERVE);
    Map<String, String> rendered = tree.bytes();
    tree.edit(CODER, "Edit, Write", "Edit, Write, `mcp__mail__send`");
    tree.write("CLAUDE.md", "");
    tree.edit(JSON, "\"enabled\": true", "\"enabled\": false");

    assertThat(render(Shrink.HALT).findings())
        .extracting(Finding::kind, Finding::name)
        .containsExactlyInAnyOrder(
            tuple(Finding.Kind.EDITED, "front-matter"),
            tuple(Finding.Kind.EDITED, "claude"),
            tuple(Finding.Kind.EDITED, "sandbox.enabled"));
    assertThat(tree.bytes())
        .containsEntry(CODER, rendered.get(CODER))
        .containsEntry("CLAUDE.md", rendered.get("CLAUDE.md"));
    assertThat(tree.text(JSON)).contains("\"enabled\": true");

    tree.edit(CODER, " limits -->", " old-limits -->");
    refuses("region-renamed", "old-limits", () -> render(Shrink.ALLOW));
  }

  @ParameterizedTest
  @CsvSource({
    "'And so on, and so on, and so on, and so on, and so on, and so on, and so on, and so on, and so on.', half its length",
    "'- a\n- b\n1. c', 3 list items",
    "See docs/style.md., docs/style.md",
    "Call `lint`., lint",
    "Set MAX_ROWS, MAX_ROWS"
  })
  void aRegionThatWouldShrinkFollowsThePolicy(String added, String loss) {
    render(Shrink.PRESERVE);
    tree.edit("AGENTS.md", METHOD_END, added + "\n" + METHOD_END);

    refuses("region-shrinks", loss, () -> render(Shrink.HALT));
    Plan preserved = render(Shrink.PRESERVE);
    assertThat(preserved.changes()).isEmpty();
    assertThat(preserved.findings()).extracting(Finding::kind).contains(Finding.Kind.PRESERVED);
    Rendering rendering = MemoryTree.rendering(MemoryTree.TEAM, RenderScope.DEFAULT);
    assertThat(Planner.merge(tree, rendering, Shrink.ALLOW).findings())
        .extracting(Finding::kind)
        .containsExactly(Finding.Kind.EDITED);
    assertThat(render(Shrink.WARN).findings())
        .extracting(Finding::kind)
        .contains(Finding.Kind.SHRUNK);
    assertThat(tree.text("AGENTS.md")).doesNotContain(added);
  }

  @Test
  void aSmallEditIsReplacedAndOtherLineEndsAreNoEdit() {
    render(Shrink.PRESERVE);
    List.copyOf(tree.files.keySet()).forEach(path -> tree.edit(path, "\n", "\r\n"));
    assertThat(render(Shrink.HALT))
        .satisfies(plan -> {
          assertThat(plan.changes()).isEmpty();
          assertThat(plan.findings()).isEmpty();
        });

    tree.edit("AGENTS.md", METHOD_END, "- a\r\n- b\r\n" + METHOD_END);
    assertThat(render(Shrink.HALT).changes())
        .extracting(Plan.Change::path)
        .containsExactly("AGENTS.md");
    assertThat(tree.text("AGENTS.md")).doesNotContain("- a\r\n").doesNotContainPattern("[^\r]\n");
  }

  @Test
  void peoplesOwnSettingsComeFirstAndWhatTheyAddLaterStays() {
    tree.write(JSON, "{\n  \"sandbox\": {\"enabled\": false}\n}\n");
    tree.write(TOML, "sandbox_mode = 'danger-full-access'\n[tui]\n");

    assertThat(render(Shrink.PRESERVE).findings())
        .extracting(Finding::kind, Finding::name)
        .containsExactly(
            tuple(Finding.Kind.THEIRS, "sandbox.enabled"),
            tuple(Finding.Kind.THEIRS, "sandbox_mode"));
    assertThat(new TomlMapper().readTree(tree.text(TOML)).path("web_search").asString())
        .isEqualTo("disabled");
    tree.edit(JSON, "\"deny\": [", "\"deny\": [\"Mine\",");
    tree.write("AGENTS.md", "Before\n\n" + tree.text("AGENTS.md") + "After\n");
    assertThat(render(Shrink.PRESERVE).changes()).isEmpty();

    tree.apply(Planner.remove(tree));
    assertThat(tree.text(JSON))
        .isEqualToIgnoringWhitespace(
            "{\"sandbox\":{\"enabled\":false},\"permissions\":{\"deny\":[\"Mine\"]}}");
    assertThat(tree.text("AGENTS.md")).isEqualTo("Before\nAfter\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ".claude/settings.json|{\"a\": 1,}|settings-unreadable",
        ".claude/settings.json|[]|settings-unreadable",
        ".claude/settings.json|{} {}|settings-unreadable",
        ".claude/settings.json|{\"permissions\": {\"deny\": \"all\"}}|settings-unreadable",
        ".codex/config.toml|a = = 1|settings-unreadable",
        ".codex/config.toml|'[tui]\n# countersign:begin sandbox\n# countersign:end sandbox'|fence-broken",
        ".claude/agents/countersign-coder.md|My own.|file-not-ours",
        "AGENTS.md|%PDF-1.7|not-text",
        ".countersign/render.json|null|baseline-unreadable",
        ".countersign/render.json|{}|baseline-unreadable"
      })
  void aFileThatCannotBeMergedIsNamed(String path, String text, String code) {
    tree.write(path, text);

    refuses(code, path, () -> render(Shrink.ALLOW));
  }

  @Test
  @Timeout(30)
  void aFileOfManyRegionsDoesNotHoldUpAPrompt() {
    String regions =
        IntStream.range(0, 8_000)
            .mapToObj(n -> "\n#countersign:begin %s\n#countersign:end %s".formatted(n, n))
            .collect(Collectors.joining());

    assertThat(Fences.outside("AGENTS.md", "Mine" + regions)).isEqualTo("Mine");
  }

  @Test
  void aBotsChangeToAnyRenderedFileOrToTheBaselineRelaxesARule() {
    render(Shrink.PRESERVE);

    assertThat(tree.files.keySet()).allMatch(TrustRoots::includes);
    assertThat(RenderedFile.FOLDERS).allMatch(folder -> TrustRoots.includes(folder + "/a.md"));
  }

  @Test
  void aBaselineHasNoSayOverOtherFiles() {
    render(Shrink.PRESERVE);
    tree.edit(Baseline.PATH, "\"CLAUDE.md\"", "\"../CLAUDE.md\"");

    refuses("baseline-unreadable", Baseline.PATH, () -> Planner.remove(tree));
  }

  @Test
  void aBotThatIsGoneLeavesNoFileEvenIfTheBaselineIsLost() {
    render(Shrink.PRESERVE);
    tree.render(MemoryTree.TEAM.replace("coder", "second"), Shrink.PRESERVE);
    assertThat(tree.files.keySet()).noneMatch(path -> path.contains("coder"));

    tree.files.remove(Baseline.PATH);
    render(Shrink.PRESERVE);
    assertThat(tree.files.keySet()).contains(CODER).noneMatch(path -> path.contains("second"));
  }
}
