package org.countersign.app.language;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.countersign.core.Json;
import org.countersign.core.language.Language;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LanguagesTest {
  /** A gap, or what a reader has to type as it stands. */
  private static final Pattern KEPT = Pattern.compile("\\{\\d+}|`[^`]+`");

  private static SortedMap<String, String> inSource;

  @BeforeAll
  static void readTheSource() throws IOException {
    inSource = SourceTexts.in(Path.of(System.getProperty("countersign.checkout")));
    Files.writeString(Path.of("target/texts.json"), Json.write(inSource));
  }

  @ParameterizedTest
  @EnumSource(names = {"DE", "FR", "IT"})
  void eachSentenceHasATranslationAndEachTranslationASentence(Language language)
      throws IOException {
    Set<String> wanted = new TreeSet<>(inSource.keySet());
    wanted.removeAll(listed("not-texts.json"));
    wanted.addAll(listed("built-texts.json"));
    Set<String> translated = Languages.sentences(language).keySet();

    assertThat(wanted).hasSizeGreaterThan(2000);
    assertThat(wanted.stream().filter(key -> !translated.contains(key)))
        .as("not translated; see docs/languages.md")
        .isEmpty();
    assertThat(translated.stream().filter(key -> !wanted.contains(key)))
        .as("no longer in the source")
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"DE", "FR", "IT"})
  void aTranslationKeepsEachGapAndEachCommand(Language language) {
    Languages.sentences(language)
        .forEach((english, translation) ->
            assertThat(kept(translation)).as(translation).isEqualTo(kept(english)));
  }

  @Test
  void whatIsListedAsNoTextIsStillInTheSource() throws IOException {
    assertThat(listed("not-texts.json").stream().filter(key -> !inSource.containsKey(key)))
        .isEmpty();
  }

  private static List<String> kept(String text) {
    return KEPT.matcher(text).results().map(MatchResult::group).sorted().toList();
  }

  private static Set<String> listed(String file) throws IOException {
    try (InputStream in = LanguagesTest.class.getResourceAsStream(file)) {
      return Set.of(Json.MAPPER.readValue(in, String[].class));
    }
  }
}
