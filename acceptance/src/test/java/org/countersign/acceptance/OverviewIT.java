package org.countersign.acceptance;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Finding one's way: the overview, search, and findings in the diff. */
@Slow
class OverviewIT {
  @RegisterExtension static final Chromium CHROMIUM = Showcase.chromium();

  private final Installation installation = Showcase.shared().installation;
  private final SampleTeam team = Showcase.shared().team;

  @Test
  void theOverviewHasTheReadersTeamsAlone() {
    Colleague member = new Colleague(installation, "member");
    assertThat(member.cli("overview", "--json").exits(0).out()).doesNotContain(team.name);
    team.cli("roster", "set", member.name, "--role", "member").exits(0);

    JsonNode overview = member.cli("overview", "--json").exits(0).json();
    assertThat(overview.path("teams").size()).isEqualTo(1);
    assertThat(overview.at("/teams/0/month/tokens").asLong())
        .isEqualTo(team.cli("spend").json().at("/total/tokens").asLong())
        .isPositive();
    assertThat(overview.path("waiting").size()).isZero();
    assertThat(member.cli("overview").exits(0).out())
        .contains("T-3 (gateway): rates.example.org:443", "T-4 (gate)");
    Visitor visitor = CHROMIUM.signIn(member, "/");
    visitor.panel("Refused in the last seven days").getByText("rates.example.org").click();
    assertThat(visitor.find("h1")).hasText("Fetch the daily exchange rates.");
  }

  @Test
  void searchTakesWordsInAnyOrderAnIdAndNoPattern() {
    assertThat(found("--search", "LIST order")).containsExactly("T-5");
    assertThat(found("--search", "t-2")).containsExactly("T-2");
    assertThat(found("--search", "%")).isEmpty();
    assertThat(found("--search", "ord_r")).isEmpty();
    assertThat(found("--search", "' or 1=1 --")).isEmpty();
    assertThat(found("--repository", "other")).isEmpty();
    assertThat(found("--mine", "--repository", "app", "--state", "merged")).containsExactly("T-1");
    assertThat(team.cli("task", "list", "--search", "x".repeat(201)).exits(2).code())
        .isEqualTo("text-invalid");
  }

  @Test
  void theBoardsAddressKeepsItsSearchAndAFindingStandsAtItsLine() {
    Visitor visitor = CHROMIUM.signIn("/teams/" + team.name);
    assertThat(visitor.find("a.card:visible")).hasCount(5);
    visitor.fill("Search the briefs", "order & list");
    assertThat(visitor.panel("Needs you").getByText("No task matches.")).isVisible();
    visitor.fill("Search the briefs", "order list");
    assertThat(visitor.find("a.card:visible")).hasCount(1);
    visitor.page().reload();
    assertThat(visitor.box("Search the briefs")).hasValue("order list");

    visitor.find("a.card:visible").click();
    assertThat(visitor.find(".line[data-after='16'] + .finding")).containsText("A negative page");
    visitor.press("Side by side");
    assertThat(visitor.find(".sides:has(+ .finding) .removed"))
        .containsText("store.newest(customer);");
    visitor.page().reload();
    assertThat(visitor.button("Side by side")).hasAttribute("aria-pressed", "true");
  }

  private List<String> found(String... options) {
    return team.cli(
            Stream.concat(Stream.of("task", "list"), Stream.of(options)).toArray(String[]::new))
        .exits(0)
        .json()
        .path("tasks")
        .valueStream()
        .map(task -> task.path("id").asString())
        .toList();
  }
}
