package org.countersign.core.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.countersign.core.text.TextFile;

/** Any team, into files that people have saved in any way. */
class RenderPropertiesTest {
  private static final List<Charset> CHARSETS =
      List.of(
          UTF_8,
          UTF_8,
          StandardCharsets.UTF_16LE,
          StandardCharsets.UTF_16BE,
          Charset.forName("windows-1252"));

  @Property(tries = 120, seed = "10", shrinking = ShrinkingMode.OFF)
  void renderingTwiceEqualsRenderingOnce(@ForAll long seed) {
    Random random = new Random(seed);
    MemoryTree tree = tree(random);
    Shrink policy = pick(random, Shrink.PRESERVE, Shrink.WARN, Shrink.ALLOW);
    for (int round = 0; round < 2; round++) {
      Rendering rendering = rendering(random);
      assertThat(tree.apply(Planner.merge(tree, rendering, policy)).changes()).isNotEmpty();

      Plan again = Planner.merge(tree, rendering, policy);
      assertThat(again.changes()).extracting(Plan.Change::path).isEmpty();
      assertThat(again.findings())
          .noneMatch(finding -> finding.kind() == Finding.Kind.EDITED && policy != Shrink.PRESERVE);
    }
  }

  @Property(tries = 120, seed = "11", shrinking = ShrinkingMode.OFF)
  void renderingAndRemovingEqualsTheOriginal(@ForAll long seed) {
    Random random = new Random(seed);
    MemoryTree tree = tree(random);
    Map<String, String> original = tree.bytes();
    for (int round = random.nextInt(3); round >= 0; round--) {
      tree.apply(
          Planner.merge(tree, rendering(random), pick(random, Shrink.PRESERVE, Shrink.ALLOW)));
    }
    assertThat(TextFile.decode(tree.read(tree.resolve("AGENTS.md")).orElseThrow(), "it"))
        .contains("A halt is final");

    tree.apply(Planner.remove(tree));
    assertThat(tree.bytes()).isEqualTo(original);
  }

  private static Rendering rendering(Random random) {
    String team =
        MemoryTree.TEAM.replace("coder", pick(random, "coder", "Co_der"))
            + some(
                random,
                "",
                "  - {name: narrow, role: worker, harness: command, command: [w], sandbox: {write: [src/**]}}\n")
            + some(
                random,
                "",
                "network: [repo.example.org]\n",
                "denied_commands: [git push]\n",
                "protected_paths: [ci/**]\n")
            + "rules: [\"Regel %s: ä, 漢.\", \"<!-- countersign:end rules -->\"]\n"
                .formatted(random.nextLong());
    String surfaces = some(random, ",", "claude", "claude", "codex", "copilot", "goose");
    return MemoryTree.rendering(
        team, new RenderScope(Surface.parse(surfaces), null, random.nextBoolean()));
  }

  private static MemoryTree tree(Random random) {
    MemoryTree tree = new MemoryTree();
    for (String path : RenderedFile.SHARED) {
      if (random.nextInt(5) > 0) {
        String text =
            path.endsWith(".json")
                ? json(random)
                : path.endsWith(".toml") ? toml(random) : markdown(random);
        tree.files.put(path, saved(random, text));
      }
    }
    if (random.nextInt(4) == 0) {
      tree.files.remove("CLAUDE.md");
      tree.links.put("CLAUDE.md", "AGENTS.md");
    }
    return tree;
  }

  private static String markdown(Random random) {
    return some(
        random,
        "",
        "\n",
        "# Grüße\n",
        "\n\n",
        "- one\r\n",
        "---\n",
        "<!-- ours -->",
        " ",
        "\n",
        "\n");
  }

  private static String toml(Random random) {
    return some(
        random,
        "\n",
        "",
        "# Größe",
        "sandbox_mode = 'read-only'",
        "web_search = \"disabled\"",
        "[sandbox_workspace_write]\nnetwork_access = true",
        "[tui]\nanimations = false",
        "");
  }

  private static String json(Random random) {
    if (random.nextInt(8) == 0) {
      return pick(random, "", "\n");
    }
    String deny = container(random, "[%s]", "\"Read(/**/.env)\"", "\"Bash(rm \\\"a, ]\\\" *)\"");
    String permissions = container(random, "{%s}", "\"allow\": [ ]", "\"deny\" : " + deny);
    String sandbox =
        container(random, "{%s}", "\"enabled\":false", "\"network\": " + container(random, "{%s}"));
    return pick(random, "", " \n")
        + container(
            random,
            "{%s}",
            "\"n\": 1.50",
            "\"permissions\":" + permissions,
            "\"ü\": {\"deny\": null}",
            "\"sandbox\": " + sandbox)
        + pick(random, "", "\n");
  }

  private static String container(Random random, String brackets, String... children) {
    String space = pick(random, "", " ", "\n", "\n\t", "\n    ");
    return brackets.formatted(
        space
            + some(random, pick(random, ",", " ,") + space, children)
            + pick(random, "", "\n", "\n  "));
  }

  private static byte[] saved(Random random, String text) {
    Charset charset = CHARSETS.get(random.nextInt(CHARSETS.size()));
    String mark = charset.name().startsWith("UTF") && random.nextBoolean() ? "\uFEFF" : "";
    return (mark + (random.nextBoolean() ? text : text.replace("\n", "\r\n"))).getBytes(charset);
  }

  private static String some(Random random, String between, String... parts) {
    return Stream.of(parts).filter(_ -> random.nextBoolean()).collect(Collectors.joining(between));
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
