package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** People click a link before the page of the last one has come. */
class NavigationIT {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private Visitor visitor;
  private Page page;

  @BeforeEach
  void openTheBoard() {
    SampleTeam team = new SampleTeam(Installation.shared()).apply();
    visitor = CHROMIUM.signIn("/teams/" + team.name).rest();
    page = visitor.page();
  }

  @Test
  void aClickJustAsAPageComesIsFollowed() {
    page.evaluate("window.firstLoad = true");
    for (int round = 0; round < 3; round++) {
      page.evaluate(
          """
          () => {
            const click = end => document.querySelector(`nav a[href$=${end}]`).click();
            new MutationObserver((_, watching) => {
              if (document.querySelector('h1')?.textContent != 'Halts') return;
              watching.disconnect();
              click('spend');
            }).observe(document.body, { childList: true, subtree: true });
            click('halts');
          }
          """);
      assertThat(page).hasURL(Pattern.compile("/spend$"));
      assertThat(visitor.rest().find("h1")).hasText("Spend");
      assertThat(visitor.follow("Ledger").rest().find("h1")).hasText("Ledger");
    }
    assertThat(page.evaluate("window.firstLoad")).isEqualTo(true);
  }

  @Test
  void aLinkLoadsItsPageAnewIfTheAnswerNeverComes() {
    List<Object> held = new ArrayList<>();
    page.route(Pattern.compile("v-r=uidl"), held::add, new Page.RouteOptions().setTimes(1));
    visitor.follow("Ledger");
    page.waitForCondition(() -> !held.isEmpty());
    assertThat(visitor.follow("Halts").find("h1")).hasText("Halts");
  }
}
