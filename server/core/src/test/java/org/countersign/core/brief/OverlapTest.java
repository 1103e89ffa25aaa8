package org.countersign.core.brief;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverlapTest {
  private static final String[] SIGNS = {"a", "a", "b", "b", ".", "/", "*", "?", "**", "**/"};

  /** Every path of up to five characters, with one letter that no glob names. */
  private static final List<String> PATHS = paths();

  @Property(seed = "8", tries = 400)
  void pathsCalledDisjointShareNoFileAndAnExampleIsAllowedByBoth(@ForAll long seed) {
    Random random = new Random(seed);
    PathRules one = rules(random);
    PathRules other = rules(random);

    Optional<Overlap> overlap = one.overlap(other);
    Statistics.collect(overlap.isPresent());
    Statistics.coverage(seen -> {
      seen.check(true).percentage(share -> share > 20);
      seen.check(false).percentage(share -> share > 30);
    });
    assertThat(other.overlap(one).isPresent()).isEqualTo(overlap.isPresent());
    if (overlap.isEmpty()) {
      assertThat(PATHS.stream().filter(path -> one.allows(path) && other.allows(path)))
          .as("%s and %s", one, other)
          .isEmpty();
    } else {
      String example = overlap.get().example();
      assertThat(Glob.plain(example)).isEqualTo(example);
      assertThat(Glob.parse(overlap.get().glob()).matches(example)).isTrue();
      assertThat(Glob.parse(overlap.get().other()).matches(example)).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "src/**, **/*.md, src/.md",
    "**/README.md, *.md, README.md",
    "a*, *😀, a😀",
    "src/*/x, src/a/**, src/a/x",
    "src/**, docs/**,",
    "src/*, src/*/*,",
    "*.java, *.md,",
    "src, src/**,",
    "Src/**, src/**,",
    "a/.?, a/?.,"
  })
  void examples(String one, String other, String shared) {
    assertThat(
            PathRules.of(List.of(one)).overlap(PathRules.of(List.of(other))).map(Overlap::example))
        .isEqualTo(Optional.ofNullable(shared));
  }

  @Test
  void whatIsTooIntricateToDecideCountsAsAnOverlap() {
    PathRules one = PathRules.of(List.of("*a".repeat(500) + "*"));
    PathRules other = PathRules.of(List.of("*b".repeat(500) + "/*"));
    assertThat(one.overlap(other))
        .hasValueSatisfying(overlap -> assertThat(overlap.example()).isNull());
  }

  private static PathRules rules(Random random) {
    return PathRules.of(
        Stream.generate(() ->
                random
                    .ints(2 + random.nextInt(3), 0, SIGNS.length)
                    .mapToObj(at -> SIGNS[at])
                    .collect(Collectors.joining()))
            .filter(glob -> !Glob.plain(glob).isEmpty())
            .limit(1 + random.nextInt(2))
            .toList());
  }

  private static List<String> paths() {
    List<String> all = new ArrayList<>(List.of(""));
    for (int at = 0; all.get(at).length() < 5; at++) {
      for (String character : List.of("a", "b", "z", ".", "/")) {
        all.add(all.get(at) + character);
      }
    }
    return all.stream().filter(path -> Glob.plain(path).equals(path)).toList();
  }
}
