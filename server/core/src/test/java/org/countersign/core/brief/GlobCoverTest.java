package org.countersign.core.brief;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobCoverTest {
  @ParameterizedTest
  @CsvSource({
    "**, src/**/*.c, true", "src/**, src/a/*, true", "**/*.c, src/**/x*.c, true",
        "**/.env, .env, true", "**/.env, **/.env, true",
    "src/*, src/?, true", "src/*, src/**, false", "src/?, src/*, false", "src/**, **/src/**, false",
        "**/a, **a, false"
  })
  void examples(String wide, String narrow, boolean covers) {
    assertThat(Glob.parse(wide).covers(Glob.parse(narrow))).isEqualTo(covers);
  }

  @Test
  void whatIsCoveredMatchesNoOtherPath() {
    Random random = new Random(4);
    List<Glob> globs =
        Stream.generate(() -> word(random, "a", "b", "/", "*", "?", "**", "**/"))
            .filter(text -> !text.startsWith("/"))
            .limit(300)
            .map(Glob::parse)
            .distinct()
            .toList();
    List<String> paths =
        Stream.generate(() -> word(random, "a", "b", "/", "a/")).limit(400).distinct().toList();
    Map<Glob, Set<String>> matched = new HashMap<>();
    globs.forEach(glob ->
        matched.put(glob, paths.stream().filter(glob::matches).collect(Collectors.toSet())));

    int covered = 0;
    for (Glob wide : globs) {
      assertThat(wide.covers(wide)).as("%s", wide).isTrue();
      for (Glob narrow : globs.stream().filter(wide::covers).toList()) {
        assertThat(matched.get(wide).containsAll(matched.get(narrow)))
            .as("%s covers %s", wide, narrow)
            .isTrue();
        covered++;
      }
    }
    assertThat(covered).isGreaterThan(2000);
  }

  private static String word(Random random, String... signs) {
    return random
        .ints(1 + random.nextInt(5), 0, signs.length)
        .mapToObj(at -> signs[at])
        .collect(joining());
  }
}
