package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** People click a link before the page of the last one has come. */
@Slow
class NavigationIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private String board;
  private Visitor visitor;
  private Page page;

  @BeforeEach
  void openTheBoard() {
    board = "/teams/" + new SampleTeam(Installation.shared()).apply().name;
    visitor = CHROMIUM.signIn(board).rest();
    page = visitor.page();
  }

  @Test
  void aClickJustAsAPageComesIsFollowed() {
    page.evaluate("window.firstLoad = true");
    page.evaluate(
        """
        () => {
          window.go = end => document.querySelector(`nav a[href$=${end}]`).click();
          const open = XMLHttpRequest.prototype.open;
          XMLHttpRequest.prototype.open = function (...address) {
            this.addEventListener('readystatechange', () => {
              if (this.readyState != 4 || !this.responseText.includes('serverConnected')) return;
              window.onAnswer?.(() => go('spend'));
              window.onAnswer = undefined;
            });
            open.apply(this, address);
          };
        }
        """);
    for (String moment : List.of("click => click()", "queueMicrotask", "setTimeout")) {
      page.evaluate("() => { window.onAnswer = %s; go('halts') }".formatted(moment));
      assertThat(page).hasURL(Pattern.compile("/spend$"));
      assertThat(visitor.rest().find("h1")).hasText("Spend");
      assertThat(visitor.follow("Ledger").rest().find("h1")).hasText("Ledger");
    }
    assertThat(page.evaluate("window.firstLoad")).isEqualTo(true);
  }

  @Test
  void aHeldClickIsFollowedEvenIfTheRouterNeverReports() {
    page.evaluate("window.Vaadin.Flow.navigation = true");
    assertThat(visitor.follow("Halts").find("h1")).hasText("Halts");
  }

  @Test
  void unsavedWorkIsLeftOnlyWithConsent() {
    visitor.open(board + "/settings/policy").fill("Hosts for every run", "packages.example.org");
    visitor.box("Hosts for every run").blur();
    // Without long timers, a click that is held by mistake stays held.
    page.evaluate(
        "() => { const set = setTimeout; window.setTimeout = (run, ms) => ms >= 5000 ? 0 : set(run, ms) }");
    visitor.rest();
    page.evaluate(
        "['halts', 'spend'].forEach(end => document.querySelector(`nav a[href$=${end}]`).click())");
    visitor.confirm("Back").rest().follow("Ledger").confirm("Back").rest();
    assertThat(visitor.box("Hosts for every run")).hasValue("packages.example.org");

    visitor.follow("Ledger").confirm("Leave").rest();
    assertThat(visitor.find("h1")).hasText("Ledger");
  }
}
