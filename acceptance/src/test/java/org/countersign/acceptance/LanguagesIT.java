package org.countersign.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.app.language.Languages;
import org.countersign.core.Json;
import org.countersign.core.language.Catalogue;
import org.countersign.core.language.Language;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Opens each page in each language, and looks for what is still as it was in English. */
@Slow
class LanguagesIT {
  @RegisterExtension static final Chromium CHROMIUM = Showcase.chromium();

  /** Code, logs, diffs and a ledger entry's own data are never translated. */
  private static final String TEXTS =
      """
      () => {
        const found = [document.title];
        const walk = node => {
          if (node.nodeType == Node.TEXT_NODE) found.push(node.data);
          if (node.nodeType != Node.ELEMENT_NODE || node.matches('script, style, code, pre, textarea, .line, [translate=no]')) return;
          found.push(node.getAttribute('aria-label'), node.getAttribute('title'));
          node.childNodes.forEach(walk);
        };
        walk(document.body);
        return found.filter(Boolean).flatMap(text => text.split(/(?<=[.?]) |\\n| · /)).map(text => text.trim());
      }
      """;

  private static final Pattern WORD = Pattern.compile("(?<![\\w-/.])\\p{L}{2,}(?![\\w-/]|\\.\\w)");
  private static final List<String> FORGES = List.of("GitHub", "GitLab", "Forgejo", "Gitea");
  private static Set<String> english;

  @ParameterizedTest
  @EnumSource(names = {"DE", "FR", "IT"})
  void nothingIsLeftInEnglish(Language language) throws IOException {
    if (english == null) {
      english = textsIn(Language.EN).keySet();
    }
    Catalogue words = Languages.of(language);
    String own =
        Files.readString(
            Installation.CHECKOUT.resolve(
                "server/app/src/main/resources/countersign/languages/"
                    + language.word()
                    + ".json"));
    Set<String> ownWords =
        Json.MAPPER
            .readTree(own)
            .valueStream()
            .flatMap(text -> wordsOf(text.asString()))
            .collect(Collectors.toSet());
    String typed =
        Showcase.shared().typed()
            + FORGES
            + Stream.of(Language.values()).map(Language::ownName).toList();

    Map<String, String> left = textsIn(language);
    left.keySet()
        .removeIf(text ->
            !english.contains(text)
                || typed.contains(text.replaceFirst("^T-\\d: ", ""))
                || (words.retell(text).equals(text) && wordsOf(text).allMatch(ownWords::contains)));

    assertThat(english).hasSizeGreaterThan(500);
    assertThat(
            left.entrySet().stream()
                .map(each -> each.getKey() + "  @" + each.getValue())
                .collect(Collectors.joining("\n")))
        .isEmpty();
  }

  @Test
  void theMenuChoosesALanguageAndTheRegionsFiguresAndDatesFollow() {
    Visitor visitor = visitor("de-CH").open("/teams/" + Showcase.TEAM + "/tasks/T-5");
    assertThat(visitor.find("html").getAttribute("lang")).startsWith("de");
    assertThat(visitor.find(".time").first().innerText())
        .matches("\\d\\d\\.\\d\\d\\.\\d{4}, \\d\\d:\\d\\d");

    visitor.find("vaadin-select.language").click();
    visitor.the(AriaRole.OPTION, "Italiano").click();
    visitor.follow("Panoramica");

    String refusal =
        Showcase.shared()
            .installation
            .api("GET", "/teams/nobody", "", "Accept-Language", "fr-CH, de;q=0.5")
            .body();
    assertThat(refusal).contains("team-unknown", "pas d’équipe nommée 'nobody'");
  }

  /** Each text, with the first sight that has it. */
  private static Map<String, String> textsIn(Language language) {
    Visitor visitor = visitor(language.word());
    Map<String, String> texts = new TreeMap<>();
    new Tour(visitor, Languages.of(language))
        .take(sight ->
            ((List<?>) visitor.page().evaluate(TEXTS))
                .forEach(text -> texts.putIfAbsent(text.toString(), sight)));
    return texts;
  }

  private static Visitor visitor(String locale) {
    Visitor visitor = CHROMIUM.signIn("/");
    visitor.page().setExtraHTTPHeaders(Map.of("Accept-Language", locale));
    return visitor;
  }

  private static Stream<String> wordsOf(String text) {
    return WORD.matcher(text)
        .results()
        .map(MatchResult::group)
        .map(word -> word.toLowerCase(Locale.ROOT));
  }
}
