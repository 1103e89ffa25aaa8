package org.countersign.app.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.countersign.app.git.Fixture.sh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.countersign.core.CommitId;

/** Seeded random trees and edits, with the real git as the judge. */
class RoundTripTest {
  private static final List<String> NAMES =
      List.of(
          "a",
          "a.b",
          "a-",
          "a0",
          "A",
          "b c",
          "\\xc3\\x85",
          "\\xff\\xfe",
          "x.log",
          "\\x85.log",
          "n\\nl",
          "out",
          "*",
          "%41");
  private static final List<String> RULES =
      List.of(
          "*.log",
          "!x.log",
          "/a",
          "out/",
          "a/**/A",
          "b c",
          "\\xc3\\x85",
          "a?",
          "\\\\*",
          "[A-B]",
          "!a0",
          "**/a.b",
          "a/*",
          "!out");

  /** Makes room for a path without following links. */
  private static final String ROOM =
      "room() { local p=$1; while [[ $p == ./*/* ]]; do p=${p%/*}; if [ -L \"$p\" -o -f \"$p\" ]; then rm \"$p\"; fi; done; rm -rf \"$1\"; mkdir -p \"${1%/*}\"; }\n";

  @Property(tries = 25, seed = "20260102", shrinking = ShrinkingMode.OFF)
  void workspacesAndWorkingCopiesAgreeWithGit(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Path dir = Files.createTempDirectory("round-trip");
    String rules =
        IntStream.range(0, 4)
            .mapToObj(_ -> "$'" + pick(random, RULES) + "'")
            .collect(Collectors.joining(" "));
    try (Fixture f =
        new Fixture(dir, edits(random, 25) + "printf '%s\\n' " + rules + " > .gitignore")) {
      Path folder = f.workspace(f.base);
      assertThat(sh(folder, "git status --porcelain")).isEmpty();
      assertThat(f.clone.sameTree(f.clone.collect(folder, f.base, f.base, Set.of(), 0), f.base))
          .isTrue();

      sh(folder, edits(random, 20));
      Tree tree = f.clone.collect(folder, f.base, f.base, Set.of(), 1 << 20);
      assertThat(tree.id()).isEqualTo(sh(folder, "git add -A; git write-tree"));

      CommitId head = f.commit(tree, f.base);
      assertThat(f.paths(head))
          .hasSize(
              Integer.parseInt(
                  sh(folder, "git diff --cached --no-renames --name-only base | wc -l")));
      assertThat(f.clone.push(head, "main", f.base)).isEqualTo(new PushResult.Pushed());
      assertThat(
              sh(
                  f.repo,
                  "git status --porcelain --ignored; git fsck --no-dangling; git rev-parse HEAD"))
          .isEqualTo(head.hex());
    } finally {
      Disk.delete(dir);
    }
  }

  @Property(tries = 40, seed = "20260103", shrinking = ShrinkingMode.OFF)
  void aCleanTextMergeIsGits(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Path dir = Files.createTempDirectory("merge");
    String end = pick(random, List.of("\\n", "\\r\\n"));
    String base = lines(random, end, 0, "");
    String tip = lines(random, end, 2, "tip");
    String head = lines(random, end, 2, "head");
    try (Fixture f = new Fixture(dir, base + " > f")) {
      MergeResult result = f.clone.merge(f.edit(tip + " > f"), f.base, f.edit(head + " > f"));
      String oracle =
          sh(
              dir,
              "%s > b; %s > t; %s > h; if git merge-file t b h; then git hash-object t; fi"
                  .formatted(base, tip, head));
      assertThat(
              result instanceof MergeResult.Clean clean
                  ? f.clone.files(f.commit(clean.tree())).get("f")
                  : "")
          .isEqualTo(oracle);
    } finally {
      Disk.delete(dir);
    }
  }

  private static String lines(Random random, String end, int changes, String mark) {
    List<String> lines = new ArrayList<>(IntStream.range(0, 16).mapToObj(i -> "line" + i).toList());
    for (int i = 0; i < changes; i++) {
      int at = random.nextInt(lines.size());
      switch (random.nextInt(3)) {
        case 0 -> lines.remove(at);
        case 1 -> lines.add(at, mark + i);
        default -> lines.set(at, mark + i);
      }
    }
    return "printf '" + String.join(end, lines) + (random.nextInt(4) == 0 ? "" : end) + "'";
  }

  private static String edits(Random random, int count) {
    StringBuilder script = new StringBuilder(ROOM);
    for (int i = 0; i < count; i++) {
      String path =
          IntStream.range(0, 1 + random.nextInt(3))
              .mapToObj(_ -> pick(random, NAMES))
              .collect(Collectors.joining("/"));
      script.append("p=$'./").append(path).append("'; room \"$p\"; ");
      script.append(
          switch (random.nextInt(6)) {
            case 0 -> "true";
            case 1 ->
                "ln -s $'"
                    + pick(random, NAMES)
                    + pick(random, List.of("", "/", "//x", "/.."))
                    + "' \"$p\"";
            case 2 -> "echo " + random.nextInt(3) + " > \"$p\"; chmod +x \"$p\"";
            default -> "printf '" + random.nextInt(3) + "\\r\\n\\0' > \"$p\"";
          });
      script.append('\n');
    }
    return script.toString();
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
