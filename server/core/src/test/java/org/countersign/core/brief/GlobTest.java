package org.countersign.core.brief;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.countersign.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          **/*.md,      README.md,          true
          **/*.md,      docs/old/a.md,      true
          **/*.md,      README.MD,          false
          **/pom.xml,   xpom.xml,           false
          docs/*.md,    docs/.b.md,         true
          docs/*.md,    docs/old/a.md,      false
          docs/*.md,    x/docs/a.md,        false
          a/**/b,       a/b,                true
          a/**/b,       a/x/y/b,            true
          a/**/b,       a/xb,               false
          src/**,       src,                false
          src/**,       srcx/a,             false
          src/**.java,  src/a/B.java,       true
          src/,         src/b/c,            true
          src,          src/a,              false
          ./src/**,     src/a,              true
          src/**,       ./src/a,            true
          ./,           a/b,                true
          v?.txt,       v😀.txt,            true
          v?.txt,       v10.txt,            false
          a?b,          a/b,                false
          a.b,          axb,                false
          app/[id]/**,  app/[id]/page.tsx,  true
          app/[id]/**,  app/i/page.tsx,     false
          (a|b)+$,      (a|b)+$,            true
          **,           a..b/..c,           true
          """)
  void matches(String glob, String path, boolean expected) {
    assertThat(Glob.parse(glob).matches(path)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "../a", "src/../../a", "src/..", "/etc/passwd", "", ".", "//a"})
  void aPathThatLeavesTheRepositoryIsNeverAllowed(String path) {
    assertThat(PathRules.of(List.of("**")).allows(path)).isFalse();
  }

  @Test
  void aLineBreakIsAnOrdinaryCharacterOfAName() {
    assertThat(Glob.parse("src/**").matches("src/a\nb/c")).isTrue();
    assertThat(Glob.parse("*.md").matches("a\nb.md")).isTrue();
    assertThat(Glob.parse("a.md").matches("a.md\n")).isFalse();
    assertThat(Glob.parse("src/**").matches("x\nsrc/a")).isFalse();
  }

  @Test
  void bothSpellingsOfAnAccentMatch() {
    assertThat(Glob.parse("café/*").matches("cafe\u0301/a")).isTrue();
    assertThat(Glob.parse("cafe\u0301/*").matches("café/a")).isTrue();
    assertThat(Glob.parse("caf?").matches("cafe\u0301")).isTrue();
    assertThat(Glob.parse("café").matches("cafe")).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ../a       | in it. Write
          a/../b     | in it. Write
          /src/**    | starts outside
          ~/src      | starts outside
          C:\\src    | starts outside
          src\\a     | backslash
          !src/**    | exception
          *.{ts,tsx} | braces
          .          | names no file
          ''         | names no file
          """)
  void refuses(String glob, String cause) {
    assertThatThrownBy(() -> Glob.parse(glob)).hasMessageContaining(cause);
  }

  @Test
  void aGlobThatWouldStallABacktrackingMatcherEnds() {
    assertThat(Glob.parse("**a".repeat(340) + "b").matches("a".repeat(4000))).isFalse();
    assertThat(Glob.parse("**/".repeat(340) + "b").matches("a/".repeat(500) + "b")).isTrue();
    assertThatThrownBy(() -> Glob.parse("a".repeat(1025))).hasMessageContaining("1024");
  }

  @Test
  void rulesNameWhatIsOutsideAndArePlainInJson() {
    PathRules rules = PathRules.of(List.of("./src/", "a.md", "src/**"));
    assertThat(rules.outside(List.of("b.md", "src/x", "../a.md")))
        .containsExactly("b.md", "../a.md");
    assertThat(Json.write(rules)).isEqualTo("[\"src/**\",\"a.md\"]");
    assertThat(Json.read(Json.write(rules), PathRules.class)).isEqualTo(rules);
    assertThat(Json.read(Json.write(Glob.parse("a/")), Glob.class)).hasToString("a/**");
    assertThat(PathRules.of(List.of()).allows("a")).isFalse();
  }

  @Property(seed = "3", tries = 1000)
  void agreesWithAMatcherThatWorksFolderByFolder(
      @ForAll("globs") List<String> glob, @ForAll("paths") List<String> path) {
    assertThat(Glob.parse(String.join("/", glob)).matches(String.join("/", path)))
        .isEqualTo(byFolder(glob, path));
  }

  @Provide
  Arbitrary<List<String>> globs() {
    return Arbitraries.of("a", "b", "*", "**", "a*", "?", "*b").list().ofMinSize(1).ofMaxSize(4);
  }

  @Provide
  Arbitrary<List<String>> paths() {
    return Arbitraries.of("a", "b", "ab", "ba").list().ofMinSize(1).ofMaxSize(4);
  }

  private static boolean byFolder(List<String> glob, List<String> path) {
    if (glob.isEmpty() || path.isEmpty()) {
      return glob.isEmpty() && path.isEmpty();
    }
    List<String> globRest = glob.subList(1, glob.size());
    List<String> pathRest = path.subList(1, path.size());
    if (glob.getFirst().equals("**")) {
      return globRest.isEmpty() || byFolder(globRest, path) || byFolder(glob, pathRest);
    }
    return path.getFirst().matches(glob.getFirst().replace("*", ".*").replace('?', '.'))
        && byFolder(globRest, pathRest);
  }
}
