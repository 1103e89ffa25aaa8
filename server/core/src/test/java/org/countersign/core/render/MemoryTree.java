package org.countersign.core.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.countersign.core.pack.Pack;
import org.countersign.core.sandbox.Ceilings;
import org.countersign.core.team.TeamFile;
import org.countersign.core.team.TeamSpec;

/** A tree in memory, and teams to render into it. */
final class MemoryTree implements Tree {
  static final String TEAM =
      """
      name: shop
      repositories: [{name: app, url: "https://git.example.org/app.git", gate: ./test.sh}]
      bots:
        - {name: coder, role: worker, harness: command, command: [work]}
        - {name: checker, role: review, harness: command, command: [check]}
      """;

  private static final Pack PACK =
      new Pack(
          new TreeMap<>(
              Map.of(
                  "constitution.md", "# Ground rules\n\nA halt is final…\n",
                  "roles/worker.md", "# Your role: worker\n\nDo what the brief asks.\n",
                  "roles/review.md",
                      "# Your role: reviewer\n\nJudge \"\"\"one\"\"\" \\ commit.\n")));

  final SortedMap<String, byte[]> files = new TreeMap<>();
  final Map<String, String> links = new HashMap<>();

  static Rendering rendering(String team, RenderScope scope) {
    TeamSpec spec = TeamFile.parse(team, "team.yaml", null);
    return Renderer.render(
        PACK, spec, Ceilings.NONE.and(Ceilings.Owner.TEAM, spec.ceiling()), scope);
  }

  @Override
  public String resolve(String path) {
    return links.getOrDefault(path, path);
  }

  @Override
  public Optional<byte[]> read(String path) {
    return Optional.ofNullable(files.get(path));
  }

  @Override
  public Optional<List<String>> list(String folder) {
    List<String> names =
        files.keySet().stream()
            .filter(path -> path.startsWith(folder + "/"))
            .map(path -> path.substring(folder.length() + 1))
            .toList();
    return Optional.of(names).filter(_ -> !names.isEmpty());
  }

  Plan render(String team, Shrink policy) {
    return apply(Planner.merge(this, rendering(team, RenderScope.DEFAULT), policy));
  }

  Plan apply(Plan plan) {
    plan.changes()
        .forEach(change -> files.compute(change.path(), (_, _) -> change.after().orElse(null)));
    return plan;
  }

  String text(String path) {
    return new String(read(path).orElseThrow(), UTF_8);
  }

  void write(String path, String text) {
    files.put(path, text.getBytes(UTF_8));
  }

  void edit(String path, String old, String now) {
    assertThat(text(path)).contains(old);
    write(path, text(path).replace(old, now));
  }

  Map<String, String> bytes() {
    Map<String, String> all = new TreeMap<>();
    files.forEach((path, bytes) -> all.put(path, new String(bytes, StandardCharsets.ISO_8859_1)));
    return all;
  }
}
