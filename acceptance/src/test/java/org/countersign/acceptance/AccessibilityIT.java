package org.countersign.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.countersign.app.language.Languages;
import org.countersign.core.language.Language;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a machine can check of WCAG 2.2 AA. */
@Slow
class AccessibilityIT {
  private static final String CHECK =
      """
      async () => {
        const found = (await axe.run({resultTypes: ['violations'], rules: {'target-size': {enabled: true}}})).violations
          .flatMap(rule => rule.nodes.slice(0, 3).map(node => `${rule.id} at ${node.target}: ${node.failureSummary}`));
        const wide = document.documentElement.scrollWidth > innerWidth;
        return wide ? [...found, 'it scrolls sideways'] : found;
      }
      """;

  @RegisterExtension static final Chromium CHROMIUM = Showcase.chromium();

  /** Each kind of violation, with the first sight that has it. */
  private final Map<String, String> violations = new LinkedHashMap<>();

  @ParameterizedTest
  @CsvSource({"LIGHT, 1280", "DARK, 320"})
  void noPageOrDialogHasAViolation(ColorScheme scheme, int width) {
    Visitor visitor = CHROMIUM.signIn("/");
    Page page = visitor.page();
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
    page.setViewportSize(width, 800);

    new Tour(visitor, Languages.of(Language.EN)).take(sight -> check(page, sight));
    check(visitor.open("/no-such-page").page(), "no such page");
    CHROMIUM.takeFault("404");
    page.context().clearCookies();
    page.navigate(Showcase.shared().installation.url());
    check(page, "signed out");

    assertThat(violations).isEmpty();
  }

  @Test
  void theCheckSeesAViolation() {
    Page page = CHROMIUM.signIn("/").open("/").page();
    page.evaluate("document.querySelector('main').append(document.createElement('input'))");

    check(page, "planted");

    assertThat(violations.keySet()).anyMatch(found -> found.startsWith("label"));
  }

  private void check(Page page, String sight) {
    if (page.evaluate("!window.axe").equals(true)) {
      try (InputStream script = getClass().getResourceAsStream("/axe.min.js")) {
        page.evaluate(new String(script.readAllBytes(), UTF_8) + ";0");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    ((List<?>) page.evaluate(CHECK))
        .forEach(found -> violations.putIfAbsent(found.toString().replaceAll("-\\d+", ""), sight));
  }
}
